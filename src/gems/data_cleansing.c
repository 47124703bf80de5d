// DataCleansing: the usual tidying of text and NULLs, on many columns at once.
#include "gems/compose.h"

// Tabs, line breaks and no-break spaces too, which trim() leaves alone.
#define SPACES "\\s\\p{Z}"
#define GAP "[" SPACES "]+"

static Expr *replace(Build *build, Expr *text, const char *pattern, const char *with) {
    return FORMULA(build, "regexp_replace({1}, {2}, {3})", text, expr_string(build->arena, pattern),
                   expr_string(build->arena, with));
}

// Characters go first, so that the gaps that they leave are tidied too.
static Expr *clean_text(Build *build, Settings settings, Expr *text) {
    const char *unwanted = arena_printf(
        build->arena, "%s%s%s%s", get_flag(settings, "strip_letters") ? "\\p{L}\\p{M}" : "",
        get_flag(settings, "strip_digits") ? "\\p{Nd}" : "",
        get_flag(settings, "strip_punctuation") ? "\\p{P}\\p{S}" : "",
        get_flag(settings, "strip_spaces") ? SPACES : "");
    if (*unwanted)
        text = replace(build, text, arena_printf(build->arena, "[%s]", unwanted), "");
    bool collapses = get_flag(settings, "collapse");
    if (collapses)
        text = replace(build, text, GAP, " ");
    if (get_flag(settings, "trim"))
        text = collapses ? FORMULA(build, "trim({1})", text)
                         : replace(build, text, "^" GAP "|" GAP "$", "");
    if (!is_chosen(settings, "case", "keep"))
        text = expr_call(build->arena, get_text(settings, "case"), text, NULL);
    return get_flag(settings, "empty_is_null") ? FORMULA(build, "nullif({1}, '')", text) : text;
}

static Expr *clean(Build *build, Settings settings, Expr *column) {
    const Type *type = column_type(build, column);
    bool is_text = type->kind == TYPE_STRING;
    Expr *value = is_text ? clean_text(build, settings, column) : column;
    if (is_text ? get_flag(settings, "fill_text")
                : is_numeric(type) && get_flag(settings, "fill_numbers"))
        value = FORMULA(build, "coalesce({1}, {2})", value,
                        get_value_for(settings, is_text ? "text" : "number", column));
    return value;
}

// A wide table is halved, since one long chain of ORs would nest too deeply.
static Expr *any_present(Build *build, const Field *columns, int count) {
    enum { LONGEST_CHAIN = 50 };
    if (count == 1)
        return FORMULA(build, "{1} IS NOT NULL", expr_name(build->arena, NULL, columns->name));
    int left = count > LONGEST_CHAIN ? count / 2 : count - 1;
    return FORMULA(build, "{1} OR {2}", any_present(build, columns, left),
                   any_present(build, columns + left, count - left));
}

static void build_data_cleansing(Build *build, Settings settings) {
    ExprList columns = columns_or_all(settings, "columns");
    SelectList items = {0};
    EACH(column, columns) {
        Expr *value = clean(build, settings, *column);
        if (value != *column)
            PUSH(build->arena, items, select_item(build->arena, value, column_name(*column)));
    }
    Query *query = select_with(build, build->inputs.at[0].node, items);
    FieldList all = input_columns(build, 0);
    if (get_flag(settings, "drop_empty_rows") && all.count)
        query->where = any_present(build, all.at, all.count);
    build_output(build, 0, query);
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    const char *columns = summarize_names(settings, "columns");
    return *columns ? columns : "all columns";
}

const GemType data_cleansing_gem = {
    .name = "DataCleansing",
    .category = "Prepare",
    .icon = "sparkles",
    .help = "Tidies spaces, case, stray characters and NULLs, in the order of its settings.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"drop_empty_rows", "Drop rows that are NULL in every column", SETTING_BOOLEAN},
            {"columns", "Clean", SETTING_COLUMNS, "Rules for text skip the other columns.",
             "All columns"},
            {"strip_letters", "Remove letters", SETTING_BOOLEAN, "Of any alphabet, with accents."},
            {"strip_digits", "Remove digits", SETTING_BOOLEAN},
            {"strip_punctuation", "Remove punctuation and symbols", SETTING_BOOLEAN},
            {"strip_spaces", "Remove all spaces", SETTING_BOOLEAN},
            {"collapse", "Turn each run of spaces into one", SETTING_BOOLEAN,
             "Tabs, line breaks and no-break spaces count as spaces."},
            {"trim", "Remove spaces at both ends", SETTING_BOOLEAN},
            {"case", "Case", SETTING_CHOICE,
             .choices = (const Choice[]){{"keep", "As it is"},
                                         {"lower", "lower case"},
                                         {"upper", "UPPER CASE"},
                                         {"initcap", "Title Case"},
                                         {0}}},
            {"empty_is_null", "Turn empty text into NULL", SETTING_BOOLEAN},
            {"fill_text", "Fill NULL text", SETTING_BOOLEAN},
            {"text", "With", SETTING_TEXT, .placeholder = "Empty text", .when = "fill_text",
             .is = "true"},
            {"fill_numbers", "Fill NULL numbers", SETTING_BOOLEAN},
            {"number", "With", SETTING_TEXT, .initial = "0", .when = "fill_numbers", .is = "true"},
            {0},
        },
    .build = build_data_cleansing,
    .summarize = summarize,
};
