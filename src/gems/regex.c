// Regex: tests, changes or takes apart text with a regular expression.
#include "gems/compose.h"

// Runs a call once, so that a mistake shows beside its setting whatever the rows hold. {1} is the
// pattern with an empty alternative, which always matches, and {2} is `argument`.
static void try_out(Settings settings, const char *key, const char *pattern, const char *call,
                    Expr *argument) {
    Build *build = settings.build;
    Expr *lenient = expr_string(build->arena, arena_printf(build->arena, "%s|", pattern));
    Expr *trial = FORMULA(build, call, lenient, argument);
    compute_now(settings, key, (ExprList){&trial, 1, 0});
}

static Expr *converted(Settings settings, Settings row, Expr *text) {
    if (is_chosen(row, "type", "string"))
        return text;
    const Type *type = is_chosen(row, "type", "other")
                           ? get_type(row, "other")
                           : type_named(bytes_of(get_text(row, "type")));
    if (!type) {
        build_fail(row, "other", "MISSING_SETTING", "Give a type, such as DECIMAL(18,2).");
        return text;
    }
    Expr *cast = expr_cast(settings.build->arena, text, type);
    cast->is_try = get_flag(settings, "lenient");
    cast->span = setting_span(row, "type");
    return cast;
}

static void extract_groups(Settings settings, Expr *column, const char *pattern) {
    Build *build = settings.build;
    Arena *arena = build->arena;
    int count = count_rows(settings, "groups");
    if (!count)
        build_fail(settings, "groups", "MISSING_SETTING",
                   "Add a column for each pair of parentheses in the pattern.");
    try_out(settings, "groups", pattern, "regexp_extract('', {1}, {2})",
            expr_integer(arena, count));
    SelectList items = {0};
    for (int i = 0; i < count; i++) {
        Settings row = get_row(settings, "groups", i);
        Expr *text = FORMULA(build, "nullif(regexp_extract({1}, {2}, {3}), '')",
                             column_as_text(build, column), expr_string(arena, pattern),
                             expr_integer(arena, i + 1));
        const char *name = arena_printf(arena, "%s_%d", input_spelling(build, column), i + 1);
        PUSH(arena, items,
             select_item(arena, converted(settings, row, text), get_new_name(row, "name", name)));
    }
    output_with(build, items);
}

static void build_regex(Build *build, Settings settings) {
    Arena *arena = build->arena;
    Expr *column = require_column(settings, "column", "to search");
    const char *pattern = get_text(settings, "pattern");
    if (!*pattern)
        build_fail(settings, "pattern", "MISSING_SETTING", "Give a pattern, such as [0-9]+.");
    if (get_flag(settings, "ignore_case"))
        pattern = arena_printf(arena, "(?iu)%s", pattern);
    Expr *literal = expr_string(arena, pattern), *trial = FORMULA(build, "'' RLIKE {1}", literal);
    compute_now(settings, "pattern", (ExprList){&trial, 1, 0});
    if (build_failed(build))
        return;
    if (is_chosen(settings, "mode", "extract")) {
        extract_groups(settings, column, pattern);
        return;
    }
    Expr *replacement = expr_string(arena, get_text(settings, "replacement"));
    const char *sql = "explode_outer(split({1}, {2}))", *name = input_spelling(build, column);
    if (is_chosen(settings, "mode", "match")) {
        sql = "{1} RLIKE {2}";
        name = get_new_name(settings, "name", arena_printf(arena, "%s_matches", name));
    } else if (get_trimmed(settings, "name")) {
        name = get_new_name(settings, "name", NULL);
    }
    if (is_chosen(settings, "mode", "replace")) {
        sql = "regexp_replace({1}, {2}, {3})";
        try_out(settings, "replacement", pattern, "regexp_replace('', {1}, {2})", replacement);
    }
    if (is_chosen(settings, "mode", "matches"))
        sql = "explode_outer(regexp_extract_all({1}, {2}, 0))";
    output_with_one(build, FORMULA(build, sql, column_as_text(build, column), literal, replacement),
                    name);
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return get_text(settings, "pattern");
}

static const Setting group_fields[] = {
    {"name", "Name", SETTING_TEXT, .placeholder = "Automatic"},
    {"type", "Type", SETTING_CHOICE,
     .choices = (const Choice[]){{"string", "Text"},
                                 {"bigint", "Whole number"},
                                 {"double", "Floating-point number"},
                                 {"date", "Date"},
                                 {"timestamp", "Date and time"},
                                 {"boolean", "True or false"},
                                 {"other", "Decimal, or another type"},
                                 {0}}},
    {"other", "SQL type", SETTING_TEXT, .initial = "DECIMAL(18,2)", .when = "type", .is = "other"},
    {0},
};

const GemType regex_gem = {
    .name = "Regex",
    .category = "Parse",
    .icon = "regex",
    .help = "Tests, changes or takes apart text with a regular expression.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"column", "Column", SETTING_COLUMN},
            {"pattern", "Pattern", SETTING_TEXT,
             "It may match anywhere: ^ and $ tie it to the ends. Write each backslash once.",
             "([A-Z]+)-(\\d+)"},
            {"ignore_case", "Ignore case", SETTING_BOOLEAN},
            {"mode", "Result", SETTING_CHOICE,
             .choices = (const Choice[]){{"match", "Whether it matches"},
                                         {"replace", "The text with each match replaced"},
                                         {"extract", "A column for each group"},
                                         {"matches", "A row for each match"},
                                         {"split", "A row for each part between matches"},
                                         {0}}},
            {"replacement", "Replace with", SETTING_TEXT,
             "$1 stands for the first group, and \\$ for a dollar sign.", "Nothing", .when = "mode",
             .is = "replace"},
            {"groups", "Groups", SETTING_LIST,
             "One for each pair of parentheses, in order. A group that finds nothing is NULL.",
             .fields = group_fields, .add_label = "Add group", .when = "mode", .is = "extract"},
            {"lenient", "Text that doesn't fit its type becomes NULL", SETTING_BOOLEAN,
             "Otherwise it is an error.", .when = "mode", .is = "extract"},
            {"name", "New column", SETTING_TEXT,
             "Without a name, resulting text takes the place of the original.", .when = "mode",
             .is = "match replace matches split"},
            {0},
        },
    .build = build_regex,
    .summarize = summarize,
};
