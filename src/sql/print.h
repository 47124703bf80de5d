// Checked tree in, Databricks SQL out. Checking that SQL again gives the same tree.
#pragma once

#include "sql/check.h"

// A query that an export defines once, by name, ahead of the statement that uses it.
typedef struct {
    const char *name;
    const Checked *query;
} NamedQuery;

typedef LIST(NamedQuery) NamedQueryList;

typedef struct {
    // Where a source's rows are, when not at its own path.
    NameList (*locate)(void *context, const Source *source);
    void *context;
    NamedQueryList with; // printed ahead of the query, as its first CTEs
    int indent;
    bool inlines_parameters; // as typed literals, for a view, which may use no variable
} PrintOptions;

// `out` must have an arena. `options` may be NULL.
void print_query(Buffer *out, const Checked *checked, const PrintOptions *options);
// An expression on one line, with its columns unqualified, to name a column by.
const char *print_label(Arena *arena, const Expr *expr);
void print_literal(Buffer *out, const Type *type, Value value);
