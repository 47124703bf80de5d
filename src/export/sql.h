// The plan as a Databricks SQL script, with a CTE for each gem output.
#pragma once

#include "compile/plan.h"
#include "run/warehouse.h"

// Without a warehouse, seeds are named but their rows are left out. NULL after an error.
const char *export_script(const Plan *plan, Warehouse *warehouse, Error *error);
// A query that gives the node's rows. `own_start` and `own_end` get the offsets of its own CTE.
const char *export_node(Arena *arena, Node *node, size_t *own_start, size_t *own_end);
// Fills `files`, path → text, with a script for each pipeline and a README.
bool export_project(Compilation *compilation, Warehouse *warehouse, cJSON *files, Error *error);
// Fills `files` with the table's rows as CSV, and a script that loads that file with exact types.
void export_table(Arena *arena, const TableInfo *table, const Table *rows, cJSON *files);
