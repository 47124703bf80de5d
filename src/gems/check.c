// Check: passes its rows on, and stops a run when they break a rule.
#include "gems/compose.h"

enum { PASSED, FAILING };

// A number keeps the digits that were typed, since rounding it would move the bound.
static Expr *get_bound(Settings row, const char *key, const Expr *value) {
    if (!get_trimmed(row, key))
        return NULL;
    bool is_number = value->kind == EXPR_CALL || is_numeric(column_type(row.build, value));
    return is_number ? get_number(row, key, &(double){0}) : get_value_for(row, key, value);
}

// True when `value` lies outside the row's bounds, which `text` then describes.
static Expr *outside_bounds(Settings row, Expr *value, const char **text) {
    Arena *arena = row.build->arena;
    const char *low = get_trimmed(row, "lowest"), *high = get_trimmed(row, "highest");
    Expr *lowest = get_bound(row, "lowest", value), *highest = get_bound(row, "highest", value);
    Expr *below = lowest ? expr_call(arena, "<", value, lowest, NULL) : NULL;
    Expr *above = highest ? expr_call(arena, ">", value, highest, NULL) : NULL;
    if (!low && !high)
        build_fail(row, "lowest", "MISSING_SETTING", "Give a lowest value, a highest, or both.");
    *text = low && high ? arena_printf(arena, "not between %s and %s", low, high)
            : low       ? arena_printf(arena, "below %s", low)
                        : arena_printf(arena, "above %s", high ? high : "");
    return below && above ? expr_call(arena, "or", below, above, NULL) : below ? below : above;
}

static Expr *not_accepted(Settings row, Expr *column) {
    Arena *arena = row.build->arena;
    Expr *among = expr_call(arena, "in", column, NULL);
    for (int i = 0; i < count_rows(row, "values"); i++) {
        Settings entry = get_row(row, "values", i);
        if (*get_text(entry, "value"))
            PUSH(arena, among->args, get_value_for(entry, "value", column));
    }
    if (among->args.count == 1)
        build_fail(row, "values", "MISSING_SETTING", "List the values to accept.");
    return expr_call(arena, "not", among, NULL);
}

static Expr *without_parent(Settings row) {
    Build *build = row.build;
    if (build->inputs.count < 2 || !*get_text(row, "parent")) {
        build_fail(row, "parent", "MISSING_SETTING",
                   "Add a second input, and choose its column that holds the known values.");
        return NULL;
    }
    const Input *parent = &build->inputs.at[1];
    return template_expression(
        build->arena,
        "{child} IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {parents} WHERE {parent} = {child})",
        HOLES({"child", .expr = expr_name(build->arena, build->inputs.at[0].node->source.path.at[0],
                                          get_text(row, "column"))},
              {"parent", .expr = get_column(row, "parent")},
              {"parents", .relation = node_relation(parent->node, parent->port)}),
        setting_span(row, "parent"), &build->error);
}

// True for a row that breaks the rule, which `text` then describes. NULL after an error.
static Expr *broken(Settings row, const char **text) {
    Build *build = row.build;
    Arena *arena = build->arena;
    Span span = setting_span(row, "rule");
    if (is_chosen(row, "rule", "condition")) {
        Expr *condition = get_expression(row, "condition");
        if (!condition)
            build_fail(row, "condition", "MISSING_SETTING", "Type what must be true of every row.");
        *text = arena_printf(arena, "not true: %s", get_text(row, "condition"));
        return template_expression(arena, "NOT coalesce({holds}, FALSE)",
                                   HOLES({"holds", .expr = condition}), span, &build->error);
    }
    if (is_chosen(row, "rule", "unique")) {
        ExprList keys = get_columns(row, "columns");
        if (!keys.count)
            build_fail(row, "columns", "MISSING_SETTING",
                       "Choose the columns that must be unique together.");
        *text =
            arena_printf(arena, "%s repeats", names_join(arena, get_names(row, "columns"), ", "));
        return template_expression(arena, "count(*) OVER (PARTITION BY {keys}) > 1",
                                   HOLES({"keys", .exprs = keys}), span, &build->error);
    }
    Expr *column = require_column(row, "column", "to check"), *test;
    const char *fault = "NULL";
    if (!column)
        return NULL;
    if (is_chosen(row, "rule", "range"))
        test = outside_bounds(row, column, &fault);
    else if (is_chosen(row, "rule", "accepted"))
        test = not_accepted(row, column), fault = "not an accepted value";
    else if (is_chosen(row, "rule", "relationship"))
        test = without_parent(row), fault = "unknown";
    else
        test = expr_call(arena, "isnull", column, NULL);
    *text = arena_printf(arena, "%s is %s", get_text(row, "column"), fault);
    return test;
}

static void require(Settings settings, Node *offenders, const char *message) {
    Build *build = settings.build;
    PUSH(build->arena, build->assertions,
         (Assertion){offenders, "CHECK_FAILED",
                     arena_printf(build->arena, "%s: %s", build->label, message),
                     is_chosen(settings, "severity", "warning")});
}

static void check_row_count(Settings settings, Settings row) {
    Build *build = settings.build;
    const char *fault;
    Expr *outside = outside_bounds(row, expr_call(build->arena, "count", NULL), &fault);
    Query *query = build_query(build, "SELECT count(*) AS row_count FROM {in} HAVING {outside}",
                               HOLES({"outside", .expr = outside}));
    require(settings, build_step(build, "row_count", query),
            arena_printf(build->arena, "the number of rows is %s", fault));
}

static void build_check_gem(Build *build, Settings settings) {
    Arena *arena = build->arena;
    Expr *faults = expr_call(arena, "concat_ws", expr_string(arena, "; "), NULL);
    for (int i = 0; i < count_rows(settings, "rules"); i++) {
        Settings row = get_row(settings, "rules", i);
        const char *text = "";
        Expr *test = is_chosen(row, "rule", "row_count") ? NULL : broken(row, &text);
        if (test)
            PUSH(arena, faults->args,
                 template_expression(
                     arena, "CASE WHEN {test} THEN {text} END",
                     HOLES({"test", .expr = test}, {"text", .expr = expr_string(arena, text)}),
                     setting_span(row, "rule"), &build->error));
        else if (!build_failed(build))
            check_row_count(settings, row);
    }
    build_output(build, PASSED, build_query(build, "SELECT * FROM {in}", NULL));
    const char *name = spare_column_name(build->inputs.at[0].node, "failed_checks");
    SelectItem item = select_item(arena, faults, name);
    Node *tested = build_step(build, "tested",
                              build_query(build, "SELECT *, {faults} FROM {in}",
                                          HOLES({"faults", .items = {&item, 1, 0}})));
    Node *failing =
        build_output(build, FAILING,
                     build_query(build, "SELECT * FROM {tested} WHERE {faults} <> ''",
                                 HOLES({"tested", .relation = node_relation(tested, NULL)},
                                       {"faults", .expr = expr_name(arena, NULL, name)})));
    if (faults->args.count > 1)
        require(settings, failing, "some rows break its rules");
}

static const char *summarize(Arena *arena, Settings settings) {
    int rules = count_rows(settings, "rules");
    return rules
               ? arena_printf(arena, "%d rule%s, as %s", rules, rules == 1 ? "" : "s",
                              is_chosen(settings, "severity", "warning") ? "a warning" : "an error")
               : "";
}

static const Setting rule_fields[] = {
    {"rule", "Rule", SETTING_CHOICE,
     .choices = (const Choice[]){{"not_null", "Not NULL"},
                                 {"unique", "Unique"},
                                 {"accepted", "Accepted values"},
                                 {"range", "Range"},
                                 {"relationship", "Found in the second input"},
                                 {"row_count", "Number of rows"},
                                 {"condition", "Any condition"},
                                 {0}}},
    {"column", "Column", SETTING_COLUMN, .when = "rule",
     .is = "not_null accepted range relationship"},
    {"columns", "Columns", SETTING_COLUMNS, .when = "rule", .is = "unique"},
    {"values", "Values", SETTING_LIST, .add_label = "Add value", .when = "rule", .is = "accepted",
     .fields = (const Setting[]){{"value", "Value", SETTING_TEXT}, {0}}},
    {"lowest", "At least", SETTING_TEXT, .when = "rule", .is = "range row_count"},
    {"highest", "At most", SETTING_TEXT, .when = "rule", .is = "range row_count"},
    {"parent", "Found in", SETTING_COLUMN, .source = FROM_ALL_BUT_FIRST, .when = "rule",
     .is = "relationship"},
    {"condition", "Must be true", SETTING_EXPRESSION, .placeholder = "shipped_on >= ordered_on",
     .when = "rule", .is = "condition"},
    {0},
};

const GemType check_gem = {
    .name = "Check",
    .category = "Report",
    .icon = "shield-check",
    .help = "Passes its rows on, and checks them against rules. The rows that fail also leave by "
            "the second output.",
    .fewest_inputs = 1,
    .most_inputs = 2,
    .outputs = {[PASSED] = "out", [FAILING] = "failing"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"rules", "Rules", SETTING_LIST,
             "A NULL passes the rules on values, ranges and the second input.",
             .fields = rule_fields, .add_label = "Add rule"},
            {"severity", "When a rule is broken", SETTING_CHOICE,
             "An error blocks the writes downstream and all later phases, but not writes of the "
             "failing rows.",
             .choices = (const Choice[]){{"error", "Stop the run"}, {"warning", "Only warn"}, {0}}},
            {0},
        },
    .build = build_check_gem,
    .summarize = summarize,
};
