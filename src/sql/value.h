// One SQL value. It does not know its type: whoever holds it does.
#pragma once

#include "base/decimal.h"
#include "sql/type.h"

typedef struct Value Value;

struct Value {
    union {
        int64_t integer; // booleans, integers, days, microseconds and months
        double real;     // a FLOAT is held as the double that equals it
        Int128 units;    // a decimal; its scale is in the type
        Bytes bytes;     // strings and binary
        struct {         // arrays, structs and maps
            Value *items;
            size_t count;
        };
    };
    bool is_null;
};

#define NULL_VALUE ((Value){.is_null = true})

static inline Value integer_value(int64_t integer) {
    return (Value){.integer = integer};
}

static inline Value real_value(double real) {
    return (Value){.real = real};
}

static inline Value decimal_value(Int128 units) {
    return (Value){.units = units};
}

static inline Value bytes_value(Bytes bytes) {
    return (Value){.bytes = bytes};
}

static inline Value text_value(const char *text) {
    return bytes_value(bytes_of(text));
}

// Its items start zeroed, for the caller to fill.
static inline Value nested_value(Arena *arena, size_t count) {
    return (Value){.items = NEW_ARRAY(arena, Value, count), .count = count};
}

// Which member of the union a type uses.
typedef enum { FORM_INTEGER, FORM_REAL, FORM_DECIMAL, FORM_BYTES, FORM_NESTED } ValueForm;

static inline ValueForm form_of(const Type *type) {
    if (type->kind == TYPE_STRING || type->kind == TYPE_BINARY || type->kind == TYPE_OTHER)
        return FORM_BYTES;
    if (type->kind == TYPE_DECIMAL)
        return FORM_DECIMAL;
    return is_floating(type) ? FORM_REAL : is_nested(type) ? FORM_NESTED : FORM_INTEGER;
}

// Whether the number is in range for a type that is held as an integer.
bool integer_fits(const Type *type, Int128 number);
// Sort order: NULL is lowest, NaN is highest and equals itself, and the two zeros are equal.
int value_compare(const Type *type, Value a, Value b);
Value value_copy(Arena *arena, const Type *type, Value value);

// As a cast to STRING writes it. NULL, which only occurs inside nested values, is "null".
void value_format(Buffer *out, const Type *type, Value value);
const char *value_text(Arena *arena, const Type *type, Value value);

typedef enum {
    READ_OK,
    READ_MALFORMED,
    READ_OUT_OF_RANGE,
    READ_UNSUPPORTED, // the warehouse may well read it, but we can't tell as what
} Reading;

// As a cast from STRING reads it. Strings keep pointing into `text`.
Reading value_parse(const Type *type, Bytes text, Value *out);
