// An array of structs as a SQLite table-valued function, with a row for each struct.
#include "engine/sqlite/program.h"

#include <stdlib.h>

typedef struct {
    sqlite3_vtab base;
    const Scan *scan;
} UnnestTable;

typedef struct {
    sqlite3_vtab_cursor base;
    Arena arena;
    Value array;
    size_t row;
} Cursor;

static const Scan *scan_of(const sqlite3_vtab *table) {
    return ((const UnnestTable *)table)->scan;
}

static int connect_table(sqlite3 *db, void *scan, int count, const char *const *words,
                         sqlite3_vtab **out, char **message) {
    (void)count, (void)words, (void)message;
    int status = scan_declare(db, scan, "unused, input HIDDEN");
    if (status == SQLITE_OK) {
        *out = must_calloc(1, sizeof(UnnestTable));
        ((UnnestTable *)*out)->scan = scan;
    }
    return status;
}

static int disconnect_table(sqlite3_vtab *table) {
    free(table);
    return SQLITE_OK;
}

static int require_input(sqlite3_vtab *table, sqlite3_index_info *info) {
    for (int i = 0; i < info->nConstraint; i++) {
        if (info->aConstraint[i].usable &&
            info->aConstraint[i].iColumn == scan_of(table)->columns.count + 1) {
            info->aConstraintUsage[i].argvIndex = 1;
            info->aConstraintUsage[i].omit = 1;
            info->estimatedCost = 1;
            return SQLITE_OK;
        }
    }
    return SQLITE_CONSTRAINT;
}

static int start(sqlite3_vtab_cursor *base, int number, const char *text, int count,
                 sqlite3_value **values) {
    (void)number, (void)text, (void)count;
    Cursor *cursor = (Cursor *)base;
    arena_reset(&cursor->arena);
    Cell cell = cell_from_sqlite(values[0], CELL_BLOB);
    if (cell.kind != CELL_NULL)
        cell.bytes.at = arena_copy(&cursor->arena, cell.bytes.at, cell.bytes.length);
    cursor->array = cell_to_value(&cursor->arena, scan_of(base->pVtab)->array, cell);
    cursor->row = 0;
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base) {
    ((Cursor *)base)->row++;
    return SQLITE_OK;
}

static int at_end(sqlite3_vtab_cursor *base) {
    const Cursor *cursor = (Cursor *)base;
    return cursor->array.is_null || cursor->row >= cursor->array.count;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column) {
    Cursor *cursor = (Cursor *)base;
    const Scan *scan = scan_of(base->pVtab);
    Value row = cursor->array.items[cursor->row];
    if (column < scan->columns.count && !row.is_null) {
        Value field = row.items[scan->positions.at[column]];
        cell_to_result(context,
                       cell_from_value(&cursor->arena, scan->columns.at[column]->type, field),
                       SQLITE_TRANSIENT);
    }
    return SQLITE_OK;
}

static int read_row_id(sqlite3_vtab_cursor *base, sqlite3_int64 *id) {
    *id = (sqlite3_int64)((Cursor *)base)->row;
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **out) {
    (void)table;
    // The cursor holds a Value, which needs more alignment than malloc promises everywhere.
    Cursor *cursor = aligned_alloc(_Alignof(Cursor), sizeof *cursor);
    if (!cursor)
        return SQLITE_NOMEM;
    *cursor = (Cursor){0};
    *out = &cursor->base;
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *cursor) {
    arena_free(&((Cursor *)cursor)->arena);
    free(cursor);
    return SQLITE_OK;
}

int unnest_register(sqlite3 *db, const char *name, Scan *scan) {
    static const sqlite3_module module = {
        .xConnect = connect_table,
        .xDisconnect = disconnect_table,
        .xBestIndex = require_input,
        .xOpen = open_cursor,
        .xClose = close_cursor,
        .xFilter = start,
        .xNext = next_row,
        .xEof = at_end,
        .xColumn = read_column,
        .xRowid = read_row_id,
    };
    return sqlite3_create_module(db, name, &module, scan);
}
