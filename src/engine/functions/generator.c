// Functions that make rows. Each gives an array of structs, one for each row.
#include "engine/functions/collection.h"

// So many rows of the call's columns, for the caller to fill. NULL when they are too many.
static Value blank_rows(Call *call, uint64_t count) {
    size_t width = (size_t)call->type->element->fields.count;
    Value cells = array_with_room(call, MIN(count, UINT32_MAX) * (width + 1));
    if (call->failed)
        return NULL_VALUE;
    for (size_t i = 0; i < count; i++)
        array_add(&cells, (Value){.items = cells.items + count + i * width, .count = width});
    return cells;
}

static Value explode(Call *call, const Value *args) {
    if (call->types[0]->kind == TYPE_MAP)
        return args[0];
    Value rows = nested_value(call->arena, args[0].count);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i] = (Value){.items = &args[0].items[i], .count = 1};
    return rows;
}

static Value posexplode(Call *call, const Value *args) {
    Value plain = explode(call, args), rows = blank_rows(call, plain.count);
    for (size_t i = 0; i < rows.count; i++) {
        rows.items[i].items[0] = integer_value((int64_t)i);
        memcpy(rows.items[i].items + 1, plain.items[i].items, plain.items[i].count * sizeof(Value));
    }
    return rows;
}

static Value stack(Call *call, const Value *args) {
    Value rows = blank_rows(call, (uint64_t)args[0].integer);
    int next = 1;
    for (size_t i = 0; i < rows.count; i++)
        for (size_t j = 0; j < rows.items[i].count; j++)
            rows.items[i].items[j] = next < call->count ? args[next++] : NULL_VALUE;
    return rows;
}

static Value range(Call *call, const Value *args) {
    Int128 start = call->count > 1 ? args[0].integer : 0, end = args[call->count > 1].integer;
    Int128 step = call->count > 2 ? args[2].integer : 1;
    if (step == 0)
        return call_fail(call, "FAILED_FUNCTION_CALL", "The step of a range can't be 0.");
    Int128 count = (end - start + step - (step > 0 ? 1 : -1)) / step;
    Value rows = blank_rows(call, (uint64_t)MAX(count, 0));
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i].items[0] = integer_value((int64_t)(start + step * i));
    return rows;
}

static const Implementation rows[] = {
    {"explode", explode, NEVER_FAILS}, {"explode_outer", explode, NEVER_FAILS},
    {"posexplode", posexplode},        {"posexplode_outer", posexplode},
    {"inline", .sqlite = "$1"},        {"inline_outer", .sqlite = "$1"},
    {"stack", stack, SEES_NULLS},      {"range", range},
};

IMPLEMENTATIONS(generator_implementations, rows);
