// Functions that sum up many rows.
#include "sql/check/checker.h"
#include "sql/functions/resolvers.h"

enum { SUM_EXTRA_DIGITS = 10, AVERAGE_EXTRA_DIGITS = 4 };

static const Type *bounded_decimal(Checker *checker, int precision, int scale) {
    return type_decimal(checker->arena, MIN(precision, DECIMAL_DIGITS), MIN(scale, DECIMAL_DIGITS));
}

static const Type *as_double(Checker *checker, Expr **arg) {
    if (is_floating((*arg)->type))
        checker->result->marks |= MARK_FLOAT_SUM;
    *arg = coerce(checker, *arg, type_of(TYPE_DOUBLE));
    return (*arg)->type;
}

static const Type *resolve_sum(Checker *checker, Expr *call) {
    const Type *type = call->args.at[0]->type;
    if (type->kind == TYPE_DECIMAL)
        return bounded_decimal(checker, type->precision + SUM_EXTRA_DIGITS, type->scale);
    return is_interval(type)   ? type
           : is_integral(type) ? type_of(TYPE_BIGINT)
                               : as_double(checker, call->args.at);
}

static const Type *average_type(Checker *checker, Expr **arg) {
    const Type *type = (*arg)->type;
    if (type->kind == TYPE_DECIMAL)
        return bounded_decimal(checker, type->precision + AVERAGE_EXTRA_DIGITS,
                               type->scale + AVERAGE_EXTRA_DIGITS);
    return is_interval(type) ? type_of(type->kind) : as_double(checker, arg);
}

static const Type *resolve_average(Checker *checker, Expr *call) {
    return average_type(checker, &call->args.at[0]);
}

static const Type *resolve_second_average(Checker *checker, Expr *call) {
    return average_type(checker, &call->args.at[1]);
}

static const Type *resolve_pick_by(Checker *checker, Expr *call) {
    require_ordered(checker, call->args.at[1]);
    return call->type;
}

static const Type *resolve_grouping(Checker *checker, Expr *call) {
    if (!checker->frame->clause.aggregates)
        return reject_call(checker, call, "%s can't be used in %s.", call->name,
                           checker->frame->clause.name);
    checker->frame->grouping_call = call;
    return call->type;
}

#define AGGREGATE .kind = FUNCTION_AGGREGATE
#define SUMMABLE "numeric -> ? | year_month -> ? | day_time -> ?"
#define PICKS_ROW AGGREGATE, .marks = MARK_TIES, .takes = TAKES_IGNORE_NULLS

// An aggregate's example runs over a column x that holds 1, 2, 2 and NULL.
static const Function rows[] = {
    {"count", "any... -> bigint", "Counts rows, or those where no argument is NULL.", "count(x)",
     AGGREGATE},
    {"sum", SUMMABLE, "Adds up the values; NULL if there are none.", "sum(x)", AGGREGATE,
     .resolve = resolve_sum},
    {"avg",
     SUMMABLE,
     "The mean of the values.",
     "avg(x)",
     {"mean"},
     AGGREGATE,
     .resolve = resolve_average},
    {"try_sum", SUMMABLE, "Adds up the values, giving NULL on overflow.", "try_sum(x)", AGGREGATE,
     .resolve = resolve_sum},
    {"try_avg", SUMMABLE, "The mean of the values, or NULL on overflow.", "try_avg(x)", AGGREGATE,
     .resolve = resolve_average},
    {"min", "any -> same", "The smallest value.", "min(x)", AGGREGATE, .resolve = resolve_ordered},
    {"max", "any -> same", "The largest value.", "max(x)", AGGREGATE, .resolve = resolve_ordered},
    {"first",
     "any, const boolean? -> same",
     "The value in the first row; with TRUE, the first that is not NULL.",
     "first(x)",
     {"first_value", "any_value"},
     PICKS_ROW},
    {"last",
     "any, const boolean? -> same",
     "The value in the last row; with TRUE, the last that is not NULL.",
     "last(x, TRUE)",
     {"last_value"},
     PICKS_ROW},
    {"min_by", "any, any -> same", "The first value, from the row where the second is smallest.",
     "min_by(x * 10, x)", AGGREGATE, .marks = MARK_TIES, .resolve = resolve_pick_by},
    {"max_by", "any, any -> same", "The first value, from the row where the second is largest.",
     "max_by(x * 10, x)", AGGREGATE, .marks = MARK_TIES, .resolve = resolve_pick_by},
    {"count_if", "boolean -> bigint", "Counts the rows where a condition is true.",
     "count_if(x > 1)", AGGREGATE},
    {"bool_and", "boolean -> boolean",
     "True if the condition holds in every row where it is not NULL.", "bool_and(x > 1)",
     .aliases = {"every"}, AGGREGATE},
    {"bool_or", "boolean -> boolean", "True if the condition holds in any row.", "bool_or(x > 1)",
     .aliases = {"any", "some"}, AGGREGATE},
    {"bit_and", "integral -> same", "The bits that are set in every value.", "bit_and(x)",
     AGGREGATE},
    {"bit_or", "integral -> same", "The bits that are set in any value.", "bit_or(x)", AGGREGATE},
    {"bit_xor", "integral -> same", "The bits that are set in an odd number of values.",
     "bit_xor(x)", AGGREGATE},
    {"regr_count", "numeric, numeric -> bigint",
     "Counts the pairs (y, x) in which neither is NULL.", "regr_count(x * x, x)", AGGREGATE},
    {"regr_avgy", "numeric, numeric -> ?", "The mean of y over the pairs (y, x).",
     "regr_avgy(x * x, x)", AGGREGATE, .resolve = resolve_average},
    {"regr_avgx", "numeric, numeric -> ?", "The mean of x over the pairs (y, x).",
     "regr_avgx(x * x, x)", AGGREGATE, .resolve = resolve_second_average},
    {"grouping", "any -> tinyint", "1 in a subtotal row that spans all values of this key, else 0.",
     "grouping(x)", .resolve = resolve_grouping},
    {"grouping_id", "any... -> bigint",
     "The results of grouping for all the keys, as the bits of a number.", "grouping_id()",
     .resolve = resolve_grouping},
};

FUNCTION_GROUP(aggregate_functions, "Aggregate", rows);
