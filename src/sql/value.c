#include "sql/value.h"

#include <math.h>

bool integer_fits(const Type *type, Int128 number) {
    TypeKind kind = type->kind;
    if (kind == TYPE_INT || kind == TYPE_DATE || kind == TYPE_YEAR_MONTH)
        return number == (int32_t)number;
    return kind == TYPE_TINYINT    ? number == (int8_t)number
           : kind == TYPE_SMALLINT ? number == (int16_t)number
                                   : number == (int64_t)number;
}

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

int value_compare(const Type *type, Value a, Value b) {
    if (a.is_null || b.is_null)
        return ORDER(b.is_null, a.is_null);
    switch (form_of(type)) {
    case FORM_INTEGER: return ORDER(a.integer, b.integer);
    case FORM_DECIMAL: return ORDER(a.units, b.units);
    case FORM_BYTES: return bytes_compare(a.bytes, b.bytes);
    case FORM_REAL:
        if (isnan(a.real) || isnan(b.real))
            return ORDER(isnan(a.real) != 0, isnan(b.real) != 0);
        return ORDER(a.real, b.real);
    case FORM_NESTED: break;
    }
    for (size_t i = 0; i < a.count && i < b.count; i++) {
        int order = value_compare(item_type(type, i), a.items[i], b.items[i]);
        if (order)
            return order;
    }
    return ORDER(a.count, b.count);
}

Value value_copy(Arena *arena, const Type *type, Value value) {
    if (value.is_null)
        return value;
    if (form_of(type) == FORM_BYTES)
        value.bytes.at = arena_strndup(arena, value.bytes.at, value.bytes.length);
    if (form_of(type) != FORM_NESTED)
        return value;
    Value copy = nested_value(arena, value.count);
    for (size_t i = 0; i < value.count; i++)
        copy.items[i] = value_copy(arena, item_type(type, i), value.items[i]);
    return copy;
}
