// Statements about tables, which more than one export needs. `out` must have an arena.
#pragma once

#include "engine/table.h"

// `verb` is "CREATE TABLE IF NOT EXISTS" or "CREATE OR REPLACE TABLE".
void put_create_table(Buffer *out, const char *verb, NameList path, FieldList columns);
// "USING DELTA", and the properties that these columns' names need.
void put_table_format(Buffer *out, FieldList columns);
void put_create_schema(Buffer *out, NameList table_path);
// "(a, b, c)", on several lines when it is long. `qualifier` may be NULL.
void put_column_list(Buffer *out, NameList names, const char *qualifier, int indent);
// A value that is about to be assigned to something of its type.
void put_assigned(Buffer *out, const Type *type, Value value);
// A temporary view of a file. `format` is csv, json or parquet. A row that doesn't fit is an error.
void put_file_view(Buffer *out, const char *name, FieldList columns, const char *format,
                   const char *path);
void put_insert_values(Buffer *out, NameList path, const Table *rows);
