// SQLite sorts, groups and joins cells unaided, so their order must be that of their values.
#include "check.h"

#include "base/map.h"
#include "engine/cell.h"
#include "sql/parse.h"

#include <math.h>

static uint64_t draw(uint64_t *state, uint64_t count) {
    return (*state = hash_mix(hash_mix(*state, 1), 2)) % count;
}

// From few enough values that equal ones, and ones that share a start, are common.
static Value any_value(Arena *arena, const Type *type, uint64_t *state) {
    static const int64_t integers[] = {INT64_MIN, -256, -1, 0, 1, 255, INT64_MAX};
    static const double reals[] = {-INFINITY, -1.5, -1e-310, 0, 1e-310, 2, INFINITY, NAN};
    static const Bytes texts[] = {{"", 0},    {"\0", 1},      {"\0\0", 2}, {"a", 1},
                                  {"a\0", 2}, {"a\0\xFF", 3}, {"a\1", 2},  {"\xFF", 1}};
    if (!draw(state, 6))
        return NULL_VALUE;
    switch (form_of(type)) {
    case FORM_INTEGER: return integer_value(integers[draw(state, COUNT(integers))]);
    case FORM_REAL: return real_value(reals[draw(state, COUNT(reals))]);
    case FORM_BYTES: return bytes_value(texts[draw(state, COUNT(texts))]);
    case FORM_DECIMAL:
        return decimal_value((Int128)integers[draw(state, COUNT(integers))] *
                             (Int128)draw(state, 5));
    case FORM_NESTED: break;
    }
    Value value = nested_value(arena, type->element ? draw(state, 3) : (size_t)type->fields.count);
    for (size_t i = 0; i < value.count; i++)
        value.items[i] = any_value(arena, item_type(type, i), state);
    return value;
}

static int sign(int number) {
    return (number > 0) - (number < 0);
}

static void encoded_values_keep_their_order_and_read_back(void) {
    static const char *const names[] = {"DECIMAL(38,2)", "ARRAY<BIGINT>", "ARRAY<DOUBLE>",
                                        "ARRAY<ARRAY<BINARY>>",
                                        "STRUCT<a: STRING, b: ARRAY<DECIMAL(30,0)>, c: BIGINT>"};
    Arena arena = {0};
    Error error = {.arena = &arena};
    uint64_t state = 1;
    bool holds = true;
    for (int i = 0; holds && i < 20000; i++) {
        const char *name = names[i % COUNT(names)];
        const Type *type = parse_type(&arena, origin_of(&arena, name), &error);
        Value a = any_value(&arena, type, &state), b = any_value(&arena, type, &state);
        Cell x = cell_from_value(&arena, type, a), y = cell_from_value(&arena, type, b);
        holds = value_compare(type, cell_to_value(&arena, type, x), a) == 0;
        if (!a.is_null && !b.is_null)
            holds &= sign(bytes_compare(x.bytes, y.bytes)) == sign(value_compare(type, a, b));
        CHECK_THAT(holds, "%s: %s and %s", name, value_text(&arena, type, a),
                   value_text(&arena, type, b));
        arena_reset(&arena);
    }
    arena_free(&arena);
}

TESTS(TEST(encoded_values_keep_their_order_and_read_back))
