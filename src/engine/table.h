// Rows in memory, stored by column. Every loaded file, cached result and warehouse table is one.
// A table is filled once and never changes afterwards, so it is shared by counting references.
#pragma once

#include "base/error.h"
#include "engine/cell.h"
#include "engine/dictionary.h"

// WebAssembly has 4 GB in all, and a query needs room for its input as well as its result.
enum { LARGEST_TABLE_MB = 1500 };

typedef struct {
    CellKind kind;
    int64_t *numbers; // integers, or the bits of reals
    uint8_t *nulls;
    uint32_t *codes; // for text and blobs, into `dictionary`; 0 is NULL
    Dictionary dictionary;
} Store;

typedef struct {
    FieldList columns;
    size_t rows, capacity;
    Store *stores; // one for each column
    Arena arena;
    int references;
} Table;

// Empty, with one reference and its own copy of `columns`.
Table *table_new(FieldList columns);
Table *table_retain(Table *table);
// Accepts NULL.
void table_release(Table *table);
size_t table_memory(const Table *table);

// Adds a row, whose every cell must then be set. Fails when the table has grown too large.
bool table_add_row(Table *table, Error *error);
void table_set(Table *table, int column, Cell cell);
// Adds all the rows of a table whose columns have the same types.
bool table_append(Table *table, const Table *more, Error *error);

static inline Cell table_cell(const Table *table, size_t row, int column) {
    const Store *store = &table->stores[column];
    if (store->kind >= CELL_TEXT) {
        uint32_t code = store->codes[row];
        return code ? (Cell){store->kind, .bytes = dictionary_entry(&store->dictionary, code)}
                    : (Cell){CELL_NULL};
    }
    return (Cell){store->nulls[row] ? CELL_NULL : store->kind, .integer = store->numbers[row]};
}

Value table_value(Arena *arena, const Table *table, size_t row, int column);
// The value as a cast to STRING writes it; `at` is NULL for NULL.
Bytes table_text(Arena *arena, const Table *table, size_t row, int column);

// The table as bytes to store, and back. Reading returns NULL if the bytes are damaged.
void table_encode(Buffer *out, const Table *table);
Table *table_decode(Bytes bytes, FieldList columns);
