#include "run/tables.h"

#include "base/text.h"

Relation *table_relation(Arena *arena, Table *table, const char *alias) {
    Source source = {.columns = table->columns, .handle = table};
    PUSH(arena, source.path, alias);
    return relation_of_source(arena, CLONE(arena, &source), alias);
}

Table *read_table_handle(void *context, const Source *source, Error *error) {
    (void)context, (void)error;
    return table_retain(source->handle);
}

Table *query_tables(const Query *query, const Surroundings *surroundings, Error *error) {
    Surroundings own = *surroundings;
    own.read_source = read_table_handle;
    const Checked *checked = check_query(error->arena, query, NULL, error);
    return checked ? engine_run(checked, &own, error) : NULL;
}

Table *table_conform(Table *table, FieldList columns, const Surroundings *surroundings,
                     Error *error) {
    Arena *arena = error->arena;
    Query *query = NEW(arena, Query);
    query->from = table_relation(arena, table, "t");
    EACH(column, columns) {
        Expr *value = expr_name(arena, "t", column->name);
        int at = field_index(table->columns, column->name);
        if (at >= 0 && !type_equal(table->columns.at[at].type, column->type))
            value = expr_cast(arena, value, column->type);
        PUSH(arena, query->items, select_item(arena, value, column->name));
    }
    return query_tables(query, surroundings, error);
}

// Adds the query's rows to `result`, and returns how many there were.
static size_t add_rows(Table *result, const char *sql, const Hole *holes,
                       const Surroundings *surroundings, Error *error) {
    Table *rows =
        query_tables(template_query(error->arena, sql, holes, NO_SPAN, error), surroundings, error);
    size_t count = rows && table_append(result, rows, error) ? rows->rows : 0;
    table_release(rows);
    return count;
}

// As in MERGE, every row of the table that matches is updated, even if several share a key.
static void merge(const Write *write, Table *result, Table *before, Table *rows,
                  WriteCounts *counts, const Surroundings *surroundings, Error *error) {
    Arena *arena = error->arena;
    Expr *match = NULL;
    EACH(key, write->keys)
        match = expr_and(arena, match,
                         expr_call(arena, "<=>", expr_name(arena, "old", *key),
                                   expr_name(arena, "new", *key), NULL));
    const Hole *holes =
        HOLES({"old", .relation = table_relation(arena, before, "old")},
              {"new", .relation = table_relation(arena, rows, "new")}, {"match", .expr = match});
    add_rows(result, "SELECT * FROM {old} ANTI JOIN {new} ON {match}", holes, surroundings, error);
    counts->updated = add_rows(result, "SELECT new.* FROM {old} JOIN {new} ON {match}", holes,
                               surroundings, error);
    counts->inserted = add_rows(result, "SELECT * FROM {new} ANTI JOIN {old} ON {match}", holes,
                                surroundings, error);
}

Table *write_apply(const Write *write, Table *before, Table *rows, WriteCounts *counts,
                   const Surroundings *surroundings, Error *error) {
    const char *name = write->table->name;
    before = write->mode == WRITE_VIEW ? NULL : before;
    FieldList columns = before ? before->columns : write->columns;
    const char *difference = columns_difference(error->arena, rows->columns, columns, false);
    if (!before && !write->creates)
        fail(error, "TABLE_OR_VIEW_NOT_FOUND", NO_SPAN,
             "%s doesn't exist in the local warehouse. Add a sample of it, or let this gem create "
             "it.",
             name);
    if (difference)
        fail(error, "COLUMNS_DIFFER", NO_SPAN,
             "These rows don't fit the existing %s: %s. To start it afresh, drop the local table.",
             name, difference);
    Table *fitted = failed(error) ? NULL : table_conform(rows, columns, surroundings, error);
    *counts = (WriteCounts){.inserted = rows->rows,
                            .deleted = before && write->mode == WRITE_OVERWRITE ? before->rows : 0};
    if (!fitted || !before || write->mode == WRITE_OVERWRITE)
        return fitted;
    Table *result = table_new(columns);
    if (write->mode == WRITE_UPSERT)
        merge(write, result, before, fitted, counts, surroundings, error);
    else if (table_append(result, before, error))
        table_append(result, fitted, error);
    table_release(fitted);
    if (!failed(error))
        return result;
    table_release(result);
    return NULL;
}
