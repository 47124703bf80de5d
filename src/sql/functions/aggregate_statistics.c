// Aggregates that describe how values are spread, and those that gather them.
#include "sql/check/checker.h"

static const Type *reject_ordering(Checker *checker, const Expr *call, const char *advice) {
    check_fail(checker, "INVALID_WITHIN_GROUP_EXPRESSION", call->span, "%s %s.", call->name,
               advice);
    return NULL;
}

// An array of percentiles gives an array of results.
static const Type *for_each_fraction(Checker *checker, const Expr *fractions, const Type *type) {
    const Expr *written = expr_as_written(fractions);
    if (written->kind == EXPR_LITERAL && written->value.is_null)
        return reject_call(checker, fractions, "A percentile must be from 0 to 1, not NULL.");
    return fractions->type->element ? type_array(checker->arena, type) : type;
}

static const Type *interpolated_type(Checker *checker, const Expr *call, Expr **values) {
    const Type *type = (*values)->type;
    if (is_interval(type))
        return type_of(type->kind);
    if (!is_numeric(type) && type->kind != TYPE_STRING && type->kind != TYPE_NULL)
        return reject_call(checker, *values, "%s needs numbers or intervals, not %s.", call->name,
                           type_sql(checker->arena, type));
    if (!is_numeric(type))
        *values = coerce(checker, *values, type_of(TYPE_DOUBLE));
    return type_of(TYPE_DOUBLE);
}

static const Type *resolve_percentile(Checker *checker, Expr *call) {
    const Type *type = interpolated_type(checker, call, call->args.at);
    return type && call->args.count > 1 ? for_each_fraction(checker, call->args.at[1], type) : type;
}

static const Type *resolve_ordered_percentile(Checker *checker, Expr *call) {
    if (call->within.count != 1 || call->distinct)
        return reject_ordering(checker, call,
                               "needs WITHIN GROUP (ORDER BY one value), and no DISTINCT");
    const Type *type = interpolated_type(checker, call, &call->within.at[0].expr);
    return type ? for_each_fraction(checker, call->args.at[0], type) : NULL;
}

static const Type *resolve_approximate(Checker *checker, Expr *call) {
    int64_t accuracy;
    if (call->args.count > 2 && constant_integer(call->args.at[2], &accuracy) &&
        (accuracy < 1 || accuracy > INT32_MAX))
        return reject_call(checker, call->args.at[2], "The accuracy must be a positive INT.");
    if (!is_datetime(call->args.at[0]->type) && !interpolated_type(checker, call, call->args.at))
        return NULL;
    return for_each_fraction(checker, call->args.at[1], call->args.at[0]->type);
}

static const Type *resolve_mode(Checker *checker, Expr *call) {
    if (call->within.count != !call->args.count || (call->within.count && call->distinct))
        return reject_ordering(checker, call,
                               "needs either a value, or WITHIN GROUP (ORDER BY one value)");
    const Expr *values = call->args.count ? call->args.at[0] : call->within.at[0].expr;
    if (call->args.count == 1)
        checker->result->marks |= MARK_TIES;
    require_ordered(checker, values);
    return values->type;
}

static const Type *resolve_list(Checker *checker, Expr *call) {
    return type_array(checker->arena, call->args.at[0]->type);
}

static const Type *resolve_set(Checker *checker, Expr *call) {
    require_ordered(checker, call->args.at[0]);
    return resolve_list(checker, call);
}

static const Type *resolve_listagg(Checker *checker, Expr *call) {
    bool orders_by_itself = false;
    EACH(key, call->within)
        orders_by_itself |=
            expr_equal(expr_as_written(key->expr), expr_as_written(call->args.at[0]));
    if (call->distinct && call->within.count &&
        (!orders_by_itself || call->within.count > 1 ||
         !type_equal(call->within.at[0].expr->type, call->type)))
        return reject_ordering(checker, call,
                               "with DISTINCT can be ordered only by the text that it joins");
    if (!orders_by_itself)
        checker->result->marks |= MARK_TIES;
    return call->type;
}

static const Type *resolve_sketch(Checker *checker, Expr *call) {
    const Type *type = call->args.at[0]->type;
    if (is_nested(type) || type->kind == TYPE_OTHER)
        check_fail(checker, UNSUPPORTED, call->span, "The preview can't estimate a count of %s.",
                   type_sql(checker->arena, type));
    return call->type;
}

#define AGGREGATE .kind = FUNCTION_AGGREGATE
#define ORDERED AGGREGATE, .takes = TAKES_WITHIN_GROUP
#define SUMMED AGGREGATE, .marks = MARK_FLOAT_SUM
#define ONE "double -> double"
#define OF_TWO(name, help) \
    { name, "double, double -> double", help, name "(x * x, x)", SUMMED }
#define FRACTION "const double -> ? | const array<double> -> ?"

// An aggregate's example runs over a column x that holds 1, 2, 2 and NULL.
static const Function rows[] = {
    {"stddev_samp", ONE, "The standard deviation of a sample.", "stddev_samp(x)",
     .aliases = {"stddev", "std"}, SUMMED},
    {"stddev_pop", ONE, "The standard deviation of a whole population.", "stddev_pop(x)", SUMMED},
    {"var_samp", ONE, "The variance of a sample.", "var_samp(x)", .aliases = {"variance"}, SUMMED},
    {"var_pop", ONE, "The variance of a whole population.", "var_pop(x)", SUMMED},
    {"skewness", ONE, "How lopsided the values are.", "skewness(x)", SUMMED},
    {"kurtosis", ONE, "How heavy the tails are, beside a normal distribution's.", "kurtosis(x)",
     SUMMED},
    OF_TWO("corr", "Pearson's correlation of two values."),
    OF_TWO("covar_samp", "The covariance of a sample."),
    OF_TWO("covar_pop", "The covariance of a whole population."),
    OF_TWO("regr_slope", "The slope of the line that best fits the pairs (y, x)."),
    OF_TWO("regr_intercept", "Where the line that best fits the pairs (y, x) meets x = 0."),
    OF_TWO("regr_r2", "The share of the variance of y that the best line explains."),
    OF_TWO("regr_sxx", "The sum of squares of x about its mean, over the pairs (y, x)."),
    OF_TWO("regr_syy", "The sum of squares of y about its mean, over the pairs (y, x)."),
    OF_TWO("regr_sxy", "The sum of the products of y and x about their means."),
    {"median", "any -> ?", "The middle value, or halfway between the middle two.", "median(x)",
     AGGREGATE, .resolve = resolve_percentile},
    {"percentile", "any, const double, integral? -> ? | any, const array<double>, integral? -> ?",
     "The value a fraction of the way through, interpolated; optionally with a count for each row.",
     "percentile(x, 0.25)", AGGREGATE, .resolve = resolve_percentile},
    {"percentile_cont", FRACTION, "The value a fraction of the way through an order, interpolated.",
     "percentile_cont(0.25) WITHIN GROUP (ORDER BY x)", ORDERED,
     .resolve = resolve_ordered_percentile},
    {"percentile_disc", FRACTION,
     "The first value at least a fraction of the way through an order.",
     "percentile_disc(0.25) WITHIN GROUP (ORDER BY x)", ORDERED,
     .resolve = resolve_ordered_percentile},
    {"approx_percentile",
     "any, const double, const integral? -> ? | any, const array<double>, const integral? -> ?",
     "An estimate of a percentile, optionally to a given accuracy.", "approx_percentile(x, 0.5)",
     .aliases = {"percentile_approx"}, AGGREGATE, .resolve = resolve_approximate},
    {"approx_count_distinct", "any, const double? -> bigint",
     "An estimate of how many values differ.", "approx_count_distinct(x)", AGGREGATE,
     .resolve = resolve_sketch},
    {"mode", "any?, const boolean? -> ?",
     "The most common value; with TRUE, the lowest of those that tie.", "mode(x, TRUE)", ORDERED,
     .resolve = resolve_mode},
    {"collect_list", "any -> ?", "An array of the values that are not NULL.", "collect_list(x)",
     .aliases = {"array_agg"}, AGGREGATE, .marks = MARK_TIES, .resolve = resolve_list},
    {"collect_set", "any -> ?", "An array of the different values that are not NULL.",
     "collect_set(x)", AGGREGATE, .marks = MARK_TIES, .resolve = resolve_set},
    {"listagg", "string, const string? -> string | binary, const binary? -> binary",
     "Joins the values into one text, optionally with a separator.",
     "listagg(x, ', ') WITHIN GROUP (ORDER BY x)", .aliases = {"string_agg"}, ORDERED,
     .resolve = resolve_listagg},
};

FUNCTION_GROUP(aggregate_statistics_functions, "Statistics and lists", rows);
