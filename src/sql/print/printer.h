// What the parts of the printer share.
#pragma once

#include "base/map.h"
#include "sql/function.h"
#include "sql/print.h"
#include "sql/rewrite/guard.h"

// How a column is written.
typedef struct {
    const char *name, *qualifier;
} Spelling;

typedef struct {
    Arena *arena;
    Buffer *out;
    const PrintOptions *options;
    int indent;
    size_t rigid_until;  // text before here holds a line break that is not layout
    Spelling *spellings; // by column id; NULL when printing a label
    const Query *query;  // the SELECT being printed
    bool in_order_by;
    bool prefers_aliases; // HAVING after grouping sets finds a computed key only by its alias
    NameList qualifiers;  // of the relations in scope
    Map cte_names;        // those that a new CTE must not hide
    Map *renamed_ctes;    // by the CTE's address
    Guards guards;
    Map given; // the Hazards of the options' named queries, by folded name
} Printer;

void put(Printer *printer, const char *text);
void put_name(Printer *printer, const char *name);
void new_line(Printer *printer);
// Joins the lines written since `start` into one, if that one would be short enough.
void join_if_short(Printer *printer, size_t start);

// In parentheses if it binds less tightly than `weakest`.
void put_expression(Printer *printer, const Expr *expr, Precedence weakest);
// A WHERE or HAVING condition, with those parts pinned that Spark would move ahead of their guards.
void put_condition(Printer *printer, const Expr *condition);
// Whether the column is written as its definition rather than by a name.
bool is_spelled_out(const Printer *printer, const Column *column);
void put_sort_keys(Printer *printer, SortKeyList keys);
// A key of GROUP BY or ORDER BY, where a bare number would be read as a position.
void put_key(Printer *printer, const Expr *key);
// In parentheses. `named` says that something outside uses its columns' names.
void put_subquery(Printer *printer, const Query *query, bool named);
