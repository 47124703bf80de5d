// What building a gem leaves behind. Everything downstream of compiling reads these.
#pragma once

#include "gems/gem.h"

typedef struct Node Node;
typedef struct Write Write;
typedef LIST(Node *) NodeList;

typedef struct {
    const char *column;
    bool descending, nulls_first;
} OrderKey;

typedef LIST(OrderKey) Ordering;

// A set of rows: a query over other nodes, which an export prints as a CTE; or a stored table.
struct Node {
    Source source; // how queries name it; its handle is this node
    Build *owner;
    const Checked *query;
    NodeList inputs; // one entry for each time that the query reads one
    Ordering ordering;
    const char *digest; // of its query, once the cache has needed it

    const TableInfo *table; // instead of a query
    const Write *after;     // its own gem's write, when it reads that back
};

typedef enum { WRITE_OVERWRITE, WRITE_APPEND, WRITE_UPSERT } WriteMode;

struct Write {
    const TableInfo *table;
    WriteMode mode;
    NameList keys;
    bool creates; // the table, if it is missing
    Node *rows;
    FieldList columns; // of the table: as declared, or else those of the rows
};

// A run stops unless `offenders` is empty.
typedef struct {
    Node *offenders;
    const char *code, *message;
} Assertion;

typedef enum { SEVERITY_INFO, SEVERITY_WARNING, SEVERITY_ERROR } Severity;

// A command that the user can send with one click.
typedef struct {
    const char *label;
    const char *request; // as JSON
} Action;

typedef struct {
    Severity severity;
    const char *code, *message;
    Span span; // its origin names the gem, and the setting if there is one
    Action fix;
} Problem;

typedef LIST(Problem) ProblemList;

typedef struct {
    const char *setting; // the path of the setting that it is offered beside
    Action action;
} Suggestion;

// An error as a problem, with a fix when it knows what should replace its span.
Problem problem_from_error(Arena *arena, const Error *error);
// A set_setting command. Takes over `value`.
Action action_set(Arena *arena, const char *label, const char *gem, const char *path, cJSON *value);
