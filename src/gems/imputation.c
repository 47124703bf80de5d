// Imputation: fills in missing values from the other rows, or with a constant.
#include "gems/compose.h"
#include "sql/quote.h"

typedef struct {
    ExprList groups;
    SortKeyList order;
} Neighbours;

static Expr *average(Settings settings, const Expr *column, Expr *known, ExprList groups) {
    Build *build = settings.build;
    Arena *arena = build->arena;
    const Type *type = column_type(build, column);
    if (!is_numeric(type))
        build_fail(settings, "columns", "INVALID_SETTING",
                   "%s is %s, which has no %s. Use the most common value, or a constant.",
                   quote_name(arena, column_name(column)), type_sql(arena, type),
                   get_text(settings, "method"));
    const char *function = is_chosen(settings, "method", "mean") ? "avg" : "median";
    Expr *value = over(arena, expr_call(arena, function, known, NULL), groups, (SortKeyList){0});
    if (!get_flag(settings, "keep_type") || type->kind == TYPE_DOUBLE)
        return value;
    // A cast rounds to a decimal, but cuts to an integer.
    return expr_cast(arena, is_integral(type) ? FORMULA(build, "round({1})", value) : value, type);
}

// `known` is the column with NULL for each missing value, so that those count for nothing.
static Expr *filling(Settings settings, const Expr *column, Expr *known, Neighbours rows) {
    Build *build = settings.build;
    if (is_chosen(settings, "method", "constant"))
        return get_value_for(settings, "constant", column);
    if (is_chosen(settings, "method", "previous"))
        return over_rows_so_far(build->arena, FORMULA(build, "last({1}, TRUE)", known), rows.groups,
                                rows.order);
    if (is_chosen(settings, "method", "mode"))
        return over(build->arena, FORMULA(build, "mode({1}, TRUE)", known), rows.groups,
                    rows.order);
    return average(settings, column, known, rows.groups);
}

static void build_imputation(Build *build, Settings settings) {
    Arena *arena = build->arena;
    ExprList columns = get_columns(settings, "columns");
    Neighbours rows = {get_columns(settings, "group_by")};
    if (columns.count && is_chosen(settings, "method", "previous"))
        rows.order = window_order(settings);
    SelectList items = {0};
    EACH(each, columns) {
        Expr *column = *each;
        Expr *marker = is_chosen(settings, "missing", "value")
                           ? get_value_for(settings, "value", column)
                           : NULL;
        Expr *known = marker ? FORMULA(build, "nullif({1}, {2})", column, marker) : column;
        Expr *filled = FORMULA(
            build, marker ? "CASE WHEN {1} = {3} THEN {2} ELSE {1} END" : "coalesce({1}, {2})",
            column, filling(settings, column, known, rows), marker);
        PUSH(arena, items, select_item(arena, filled, column_name(column)));
        if (get_flag(settings, "flag"))
            PUSH(arena, items,
                 select_item(arena,
                             FORMULA(build, marker ? "{1} <=> {2}" : "{1} IS NULL", column, marker),
                             fresh_name(settings, "flag",
                                        arena_printf(arena, "%s_was_missing",
                                                     input_spelling(build, column)))));
    }
    output_with(build, items);
}

static void probe(Build *build, Settings settings, const Prober *prober) {
    (void)build;
    if (is_chosen(settings, "method", "previous"))
        warn_of_ties(settings, prober, get_columns(settings, "group_by"),
                     get_sort_keys(settings, "order"));
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *columns = summarize_names(settings, "columns");
    return *columns ? arena_printf(arena, "%s: %s", columns, get_text(settings, "method")) : "";
}

const GemType imputation_gem = {
    .name = "Imputation",
    .category = "Prepare",
    .icon = "paint-bucket",
    .help = "Fills in missing values from the other rows, or with a constant.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_USED_AND_KEPT,
    .settings =
        (const Setting[]){
            {"columns", "Columns", SETTING_COLUMNS},
            {"missing", "Replace", SETTING_CHOICE,
             .choices = (const Choice[]){{"null", "NULL"}, {"value", "A given value"}, {0}}},
            {"value", "Value to replace", SETTING_TEXT,
             "It is left out of the mean, the median and so on.", "-999", .when = "missing",
             .is = "value"},
            {"method", "With", SETTING_CHOICE,
             "Where no other row has a value, the result is NULL.",
             .choices = (const Choice[]){{"mean", "The mean"},
                                         {"median", "The median"},
                                         {"mode", "The most common value (smallest on a tie)"},
                                         {"previous", "The previous value"},
                                         {"constant", "A constant"},
                                         {0}}},
            {"constant", "Constant", SETTING_TEXT, .when = "method", .is = "constant"},
            {"keep_type", "Round to the column's type", SETTING_BOOLEAN, .initial = "true",
             .when = "method", .is = "mean median"},
            GROUP_BY_SETTING(.when = "method", .is = "mean median mode previous"),
            ORDER_SETTING(.when = "method", .is = "previous"),
            {"flag", "Add a column that marks what was missing", SETTING_BOOLEAN},
            {0},
        },
    .build = build_imputation,
    .summarize = summarize,
    .probe = probe,
};
