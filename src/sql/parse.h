// SQL text in, syntax tree out. After an error the tree is incomplete, and only `error` counts.
#pragma once

#include "sql/tree.h"

Query *parse_query(Arena *arena, const Origin *origin, Error *error);
Expr *parse_expression(Arena *arena, const Origin *origin, Error *error);
const Type *parse_type(Arena *arena, const Origin *origin, Error *error);
// "id INT, `net sales` DECIMAL(18,2)"
FieldList parse_schema(Arena *arena, const Origin *origin, Error *error);
// "catalog.schema.table"
NameList parse_path(Arena *arena, const Origin *origin, Error *error);

// An origin for text that belongs to no gem.
const Origin *origin_of(Arena *arena, const char *text);

// What a template's {name} stands for: always a tree, never text. Set one member besides `name`.
// A list takes the place of one entry in any comma-separated list of its kind. A clause whose
// only content is an absent expression or an empty list is left out.
typedef struct {
    const char *name;
    Expr *expr;
    Relation *relation;
    ExprList exprs;
    SelectList items;
    SortKeyList order;
} Hole;

// The holes end with one that has no name. Nodes of the template itself get `span`.
Query *template_query(Arena *arena, const char *sql, const Hole *holes, Span span, Error *error);
Expr *template_expression(Arena *arena, const char *sql, const Hole *holes, Span span,
                          Error *error);

#define HOLES(...) ((const Hole[]){__VA_ARGS__, {.name = NULL}})
