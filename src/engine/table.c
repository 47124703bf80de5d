#include "engine/table.h"

#include <stdlib.h>

// Text can make a table large long before its row count does, so this many rows pass at most
// between two looks at its size.
enum { ROWS_BETWEEN_SIZE_CHECKS = 256 };

Table *table_new(FieldList columns) {
    Table *table = must_calloc(1, sizeof *table);
    table->references = 1;
    table->columns = fields_copy(&table->arena, columns);
    table->stores = NEW_ARRAY(&table->arena, Store, columns.count);
    for (int i = 0; i < columns.count; i++)
        table->stores[i].kind = cell_kind_of(columns.at[i].type);
    return table;
}

Table *table_retain(Table *table) {
    table->references++;
    return table;
}

void table_release(Table *table) {
    if (!table || --table->references)
        return;
    for (int i = 0; i < table->columns.count; i++) {
        free(table->stores[i].numbers);
        free(table->stores[i].nulls);
        free(table->stores[i].codes);
        dictionary_free(&table->stores[i].dictionary);
    }
    arena_free(&table->arena);
    free(table);
}

static uint64_t memory_for(const Table *table, size_t rows) {
    uint64_t total =
        sizeof *table + (uint64_t)rows; // Even rows of no columns must reach the limit.
    for (int i = 0; i < table->columns.count; i++) {
        const Store *store = &table->stores[i];
        total += store->kind >= CELL_TEXT
                     ? (uint64_t)rows * sizeof *store->codes + dictionary_memory(&store->dictionary)
                     : (uint64_t)rows * (sizeof *store->numbers + sizeof *store->nulls);
    }
    return total;
}

size_t table_memory(const Table *table) {
    return (size_t)memory_for(table, table->capacity);
}

static void reserve(Table *table, size_t capacity) {
    table->capacity = capacity;
    for (int i = 0; i < table->columns.count; i++) {
        Store *store = &table->stores[i];
        if (store->kind >= CELL_TEXT) {
            store->codes = must_realloc(store->codes, capacity * sizeof *store->codes);
        } else {
            store->numbers = must_realloc(store->numbers, capacity * sizeof *store->numbers);
            store->nulls = must_realloc(store->nulls, capacity);
        }
    }
}

bool table_add_row(Table *table, Error *error) {
    bool is_full = table->rows == table->capacity;
    size_t capacity = is_full ? table->capacity * 3 / 2 + 16 : table->capacity;
    if ((is_full || table->rows % ROWS_BETWEEN_SIZE_CHECKS == 0) &&
        memory_for(table, capacity) > (uint64_t)LARGEST_TABLE_MB << 20)
        return fail(
            error, LIMIT_EXCEEDED, NO_SPAN,
            "These rows need more than the %d MB that one table may take. Filter them first.",
            LARGEST_TABLE_MB);
    if (is_full)
        reserve(table, capacity);
    table->rows++;
    return true;
}

void table_set(Table *table, int column, Cell cell) {
    Store *store = &table->stores[column];
    size_t row = table->rows - 1;
    bool is_null = cell.kind == CELL_NULL;
    if (store->kind >= CELL_TEXT) {
        store->codes[row] = is_null ? 0 : dictionary_add(&store->dictionary, cell.bytes);
    } else {
        store->nulls[row] = is_null;
        store->numbers[row] = is_null ? 0 : cell.integer;
    }
}

bool table_append(Table *table, const Table *more, Error *error) {
    for (size_t row = 0; row < more->rows; row++) {
        if (!table_add_row(table, error))
            return false;
        for (int i = 0; i < table->columns.count; i++)
            table_set(table, i, table_cell(more, row, i));
    }
    return true;
}

Value table_value(Arena *arena, const Table *table, size_t row, int column) {
    return cell_to_value(arena, table->columns.at[column].type, table_cell(table, row, column));
}

Bytes table_text(Arena *arena, const Table *table, size_t row, int column) {
    Value value = table_value(arena, table, row, column);
    if (value.is_null)
        return (Bytes){0};
    Buffer out = {.arena = arena};
    value_format(&out, table->columns.at[column].type, value);
    return buffer_bytes(&out);
}

// The stored form, little-endian: the row count, and then for each column either its numbers and
// its NULL flags, or its count of entries, their ends, their bytes and its codes.
void table_encode(Buffer *out, const Table *table) {
    uint32_t rows = (uint32_t)table->rows;
    buffer_append(out, &rows, sizeof rows);
    for (int i = 0; i < table->columns.count; i++) {
        const Store *store = &table->stores[i];
        const Dictionary *dictionary = &store->dictionary;
        if (store->kind < CELL_TEXT) {
            buffer_append(out, store->numbers, rows * sizeof *store->numbers);
            buffer_append(out, store->nulls, rows);
            continue;
        }
        buffer_append(out, &dictionary->count, sizeof dictionary->count);
        if (dictionary->count)
            buffer_append(out, dictionary->ends + 1, dictionary->count * sizeof *dictionary->ends);
        buffer_append(out, dictionary->bytes.at, dictionary->bytes.length);
        buffer_append(out, store->codes, rows * sizeof *store->codes);
    }
}

// Returns where the items start, or NULL when there are too few bytes.
static const char *skip_items(Bytes *in, size_t count, size_t size) {
    if (count > in->length / size)
        return NULL;
    in->at += count * size, in->length -= count * size;
    return in->at - count * size;
}

static bool take_items(Bytes *in, void *to, size_t count, size_t size) {
    const char *from = skip_items(in, count, size);
    if (from && count)
        memcpy(to, from, count * size);
    return from != NULL;
}

static bool decode_coded(Bytes *in, Store *store, size_t rows) {
    uint32_t count, start = 0, end;
    const char *ends =
        take_items(in, &count, 1, sizeof count) ? skip_items(in, count, sizeof end) : NULL;
    if (!ends)
        return false;
    for (uint32_t code = 1; code <= count; code++, ends += sizeof end, start = end) {
        memcpy(&end, ends, sizeof end);
        Bytes entry = {end < start ? NULL : skip_items(in, end - start, 1), end - start};
        if (!entry.at || dictionary_add(&store->dictionary, entry) != code)
            return false;
    }
    bool valid = take_items(in, store->codes, rows, sizeof *store->codes);
    for (size_t row = 0; valid && row < rows; row++)
        valid = store->codes[row] <= count;
    return valid;
}

Table *table_decode(Bytes in, FieldList columns) {
    uint32_t rows;
    if (!take_items(&in, &rows, 1, sizeof rows) ||
        (uint64_t)rows * (uint64_t)columns.count * sizeof rows > in.length)
        return NULL;
    Table *table = table_new(columns);
    reserve(table, table->rows = rows);
    bool valid = true;
    for (int i = 0; valid && i < columns.count; i++) {
        Store *store = &table->stores[i];
        valid = store->kind >= CELL_TEXT
                    ? decode_coded(&in, store, rows)
                    : take_items(&in, store->numbers, rows, sizeof *store->numbers) &&
                          take_items(&in, store->nulls, rows, 1);
    }
    if (valid && !in.length)
        return table;
    table_release(table);
    return NULL;
}
