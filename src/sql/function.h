// The function table. Operators are functions too. Checking, printing, completion and the
// reference all read these rows; engine/functions/ computes them, by name.
#pragma once

#include "sql/tree.h"

typedef struct Checker Checker;

typedef enum {
    FUNCTION_SCALAR,
    FUNCTION_AGGREGATE, // also usable with OVER
    FUNCTION_WINDOW,    // needs OVER
    FUNCTION_GENERATOR, // its result type is an array of structs, each of which becomes a row
} FunctionKind;

// Why a result may differ from one run, or one engine, to the next.
typedef enum {
    MARK_TIES = 1 << 0,      // it depends on the order of rows that nothing puts in order
    MARK_FLOAT_SUM = 1 << 1, // it adds up floating-point numbers
    MARK_CLOCK = 1 << 2,
    MARK_RANDOM = 1 << 3,
} Mark;

// From loose to tight. The parser and the printer share these.
typedef enum {
    PRECEDENCE_NONE,
    PRECEDENCE_OR,
    PRECEDENCE_AND,
    PRECEDENCE_NOT,
    PRECEDENCE_PREDICATE,
    PRECEDENCE_COMPARISON,
    PRECEDENCE_BIT_OR,
    PRECEDENCE_BIT_XOR,
    PRECEDENCE_BIT_AND,
    PRECEDENCE_SHIFT,
    PRECEDENCE_ADD,
    PRECEDENCE_MULTIPLY,
    PRECEDENCE_UNARY,
    PRECEDENCE_PRIMARY,
} Precedence;

// What a call may carry besides its arguments. Every aggregate takes DISTINCT and FILTER.
typedef enum {
    TAKES_IGNORE_NULLS = 1 << 0,
    TAKES_WITHIN_GROUP = 1 << 1,
    TAKES_UNIT = 1 << 2, // with three arguments, the first is a bare word such as DAY
    TAKES_NO_PARENTHESES = 1 << 3,
} Takes;

// Settles what a signature can't say. It gets the call with its arguments checked and cast, may
// replace them or set `expansion`, and returns the result type, or NULL after reporting an error.
typedef const Type *Resolver(Checker *checker, Expr *call);

struct Function {
    const char *name;
    // Overloads, separated by "|", each "parameters -> result". A parameter is one of:
    //   a type            string, int, array<string>: the argument is cast to it where allowed
    //   a family          any, numeric, integral, decimal, datetime, timestamps, year_month,
    //                     day_time, struct: the argument keeps its own type
    //   a variable        T, U, K, V, W, also inside array<T> and map<K,V>: all arguments that
    //                     share one are cast to their common type
    //   a lambda          (T, int) => boolean
    // with "const " before it when it must be a literal, and after it "?" when it is optional or
    // "..." when it repeats any number of times. The result is a type, possibly with variables,
    // "same" for the first argument's type, or "?" when `resolve` decides.
    const char *signature;
    const char *help;    // one line
    const char *example; // a call that needs no table
    const char *aliases[3];
    FunctionKind kind;
    unsigned marks, takes;
    // Its meaning in SQL, over the holes {1}, {2} and so on. The engine then needs no code for it.
    const char *define;
    Resolver *resolve;
    // For operators: how it is spelled, and how tightly it binds.
    const char *symbol;
    Precedence precedence;
    bool is_declared; // by the user, and so not in the table
};

typedef struct {
    const char *category;
    const Function *functions;
    int count;
} FunctionGroup;

#define FUNCTION_GROUP(name, category, rows) \
    const FunctionGroup name = {category, rows, COUNT(rows)}

// Ends with NULL.
extern const FunctionGroup *const function_groups[];

// By its name or an alias, in lower case; NULL when there is none.
const Function *function_find(const char *name);
// The operator that stands between two operands with that spelling, or NULL.
const Function *function_find_infix(Bytes symbol);
// The names that can be called with parentheses.
NameList function_names(Arena *arena);
// One sentence for each bit of `marks`.
NameList mark_reasons(Arena *arena, unsigned marks);
