// Queries of our own over tables in memory: counting, profiling, and applying a write.
#pragma once

#include "engine/engine.h"
#include "gems/node.h"

// The table, for a hole in a template.
Relation *table_relation(Arena *arena, Table *table, const char *alias);
// A `read_source` for sources whose handle is their table.
Table *read_table_handle(void *context, const Source *source, Error *error);
// Runs a query whose relations all came from table_relation.
Table *query_tables(const Query *query, const Surroundings *surroundings, Error *error);
// The table's columns of those names, in that order and cast to those types.
Table *table_conform(Table *table, FieldList columns, const Surroundings *surroundings,
                     Error *error);

typedef struct {
    size_t inserted, updated, deleted;
} WriteCounts;

// The table as the write leaves it, or NULL after an error. `before` is NULL when it is missing.
// Neither table changes, which is what makes a write all or nothing.
Table *write_apply(const Write *write, Table *before, Table *rows, WriteCounts *counts,
                   const Surroundings *surroundings, Error *error);
