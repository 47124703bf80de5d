// Values as tables and SQLite hold them. Cells of one type compare, as numbers or as bytes, in the
// same order as their values, so SQLite can sort, group and join them unaided.
//
//   booleans, integers, dates, times, intervals   INTEGER
//   decimals of up to 18 digits                   INTEGER, without the point
//   wider decimals                                BLOB of 16 bytes, high byte first, sign flipped
//   FLOAT, DOUBLE                                 REAL
//   STRING                                        TEXT
//   BINARY, arrays, maps, structs                 BLOB
#pragma once

#include "sql/value.h"

typedef enum { CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_TEXT, CELL_BLOB } CellKind;

typedef struct {
    CellKind kind;
    union {
        int64_t integer;
        double real;
        Bytes bytes;
    };
} Cell;

CellKind cell_kind_of(const Type *type);
// Both may point into their argument, and use the arena only for encoded values.
Cell cell_from_value(Arena *arena, const Type *type, Value value);
Value cell_to_value(Arena *arena, const Type *type, Cell cell);
// Adds bytes that are equal for equal values, and never the start of another value's.
void value_encode(Buffer *out, const Type *type, Value value);
