// Choosing between values, handling NULL, and the casts that are spelled as functions.
#include "sql/check/checker.h"
#include "sql/functions/resolvers.h"

static const Type *resolve_extreme(Checker *checker, Expr *call) {
    EACH(arg, call->args)
        if (expr_as_written(*arg)->type->kind == TYPE_STRING && call->type->kind != TYPE_STRING)
            return reject_call(checker, *arg, "%s can't mix text with other types.", call->name);
    return resolve_ordered(checker, call);
}

static const Type *resolve_typeof(Checker *checker, Expr *call) {
    call->expansion =
        expr_string(checker->arena, type_name(checker->arena, call->args.at[0]->type));
    return call->type;
}

static const Type *resolve_if(Checker *checker, Expr *call) {
    if (expr_as_written(call->args.at[0])->type->kind == TYPE_STRING)
        return reject_call(checker, call->args.at[0],
                           "%s needs something true or false here, not STRING.", call->name);
    return call->type;
}

static const Type *resolve_assertion(Checker *checker, Expr *call) {
    return define_call(checker, call,
                       call->args.count > 1
                           ? "if({1}, NULL, raise_error({2}))"
                           : "if({1}, NULL, raise_error('The assertion is not true.'))");
}

#define CAST_TO(name, sql, example)                                  \
    {                                                                \
        name, "any -> ?", "Casts to " sql ".", name "(" example ")", \
            .define = "CAST({1} AS " sql ")"                         \
    }

static const Function rows[] = {
    {"if",
     "boolean, T, T -> T",
     "The second argument if the condition holds, else the third.",
     "if(2 > 1, 'yes', 'no')",
     {"iff"},
     .define = "CASE WHEN {1} THEN {2} ELSE {3} END",
     .resolve = resolve_if},
    {"coalesce", "T, T... -> T", "The first argument that is not NULL.",
     .example = "coalesce(NULL, 5, 7)"},
    {"nvl",
     "T, T -> T",
     "The first argument, or the second if the first is NULL.",
     "nvl(NULL, 0)",
     {"ifnull"},
     .define = "coalesce({1}, {2})"},
    {"nvl2", "any, T, T -> T", "The second argument if the first is not NULL, else the third.",
     "nvl2(NULL, 'known', 'unknown')", .define = "if({1} IS NOT NULL, {2}, {3})"},
    {"nullif", "any, any -> same", "NULL if the two are equal, else the first.",
     "nullif('n/a', 'n/a')", .define = "if({1} = {2}, NULL, {1})"},
    {"nullifzero", "any -> same", "NULL in place of zero.", "nullifzero(0)",
     .define = "nullif({1}, 0)"},
    {"zeroifnull", "any -> ?", "Zero in place of NULL.", "zeroifnull(NULL)",
     .define = "coalesce({1}, 0)"},
    {"greatest", "T, T, T... -> T", "The largest argument, ignoring NULLs.", "greatest(4, NULL, 2)",
     .resolve = resolve_extreme},
    {"least", "T, T, T... -> T", "The smallest argument, ignoring NULLs.", "least(4, NULL, 2)",
     .resolve = resolve_extreme},
    {"raise_error", "string -> void", "Stops the query with a message.",
     .example = "if(1 > 2, raise_error('Totals differ'), 'fine')"},
    {"assert_true", "boolean, string? -> void", "Stops the query unless the condition holds.",
     "assert_true(1 < 2, 'Totals differ')", .resolve = resolve_assertion},
    {"typeof", "any -> string", "The name of a value's type.", "typeof(1.50)",
     .resolve = resolve_typeof},
    CAST_TO("boolean", "BOOLEAN", "'true'"),
    CAST_TO("tinyint", "TINYINT", "'12'"),
    CAST_TO("smallint", "SMALLINT", "'12'"),
    CAST_TO("int", "INT", "'12'"),
    CAST_TO("bigint", "BIGINT", "'12'"),
    CAST_TO("decimal", "DECIMAL(10,0)", "'12'"),
    CAST_TO("float", "FLOAT", "'1.5'"),
    CAST_TO("double", "DOUBLE", "'1.5'"),
    CAST_TO("string", "STRING", "12"),
    CAST_TO("binary", "BINARY", "'cola'"),
    CAST_TO("date", "DATE", "'2026-03-31'"),
    CAST_TO("timestamp", "TIMESTAMP", "'2026-03-31 14:30:00'"),
};

FUNCTION_GROUP(conditional_functions, "Conditional and casts", rows);
