// TextToColumns: splits text at a delimiter, into columns or into rows.
#include "gems/compose.h"

enum { MOST_PARTS = 1000 };

// split() takes a regular expression, in which the delimiter must mean just itself.
static Expr *delimiter_pattern(Settings settings) {
    const char *delimiter =
        get_text(settings, is_chosen(settings, "delimiter", "other") ? "other" : "delimiter");
    if (!*delimiter)
        build_fail(settings, "other", "MISSING_SETTING", "Give the text to split at.");
    Buffer pattern = {.arena = settings.build->arena};
    for (const char *c = delimiter; *c; c++) {
        buffer_add(&pattern, strchr("\\^$.|?*+()[]{}", *c) ? "\\" : "");
        buffer_add_char(&pattern, *c);
    }
    return expr_string(settings.build->arena, buffer_text(&pattern));
}

static NameList part_names(Settings settings, const Expr *column) {
    Arena *arena = settings.build->arena;
    int count = get_integer_within(settings, "count", 2, MOST_PARTS);
    NameList names = {0};
    const char *rest = get_text(settings, "names");
    while (names.count < count) {
        size_t length = strcspn(rest, ",");
        Bytes typed = bytes_trim((Bytes){rest, length});
        const char *name =
            typed.length ? arena_strndup(arena, typed.at, typed.length)
                         : arena_printf(arena, "%s_%d", input_spelling(settings.build, column),
                                        names.count + 1);
        PUSH(arena, names, fresh_name(settings, "names", name));
        rest += length + (rest[length] == ',');
    }
    if (bytes_trim(bytes_of(rest)).length)
        build_fail(settings, "names", "INVALID_SETTING",
                   "There are more names than the %d columns. Raise their number.", count);
    return names;
}

static void build_text_to_columns(Build *build, Settings settings) {
    Arena *arena = build->arena;
    Expr *column = require_column(settings, "column", "to split");
    if (!column)
        return;
    Expr *text = column_as_text(build, column), *pattern = delimiter_pattern(settings);
    bool trims = get_flag(settings, "trim");
    if (is_chosen(settings, "into", "rows")) {
        output_with_one(build,
                        FORMULA(build,
                                trims ? "explode_outer(transform(split({1}, {2}), p -> trim(p)))"
                                      : "explode_outer(split({1}, {2}))",
                                text, pattern),
                        column_name(column));
        return;
    }
    NameList names = part_names(settings, column);
    Expr *parts =
        FORMULA(build, "split({1}, {2}, {3})", text, pattern, expr_integer(arena, names.count));
    SelectList items = {0};
    for (int i = 0; i < names.count; i++) {
        Expr *part = FORMULA(build, trims ? "trim(get({1}, {2}))" : "get({1}, {2})", parts,
                             expr_integer(arena, i));
        PUSH(arena, items, select_item(arena, part, names.at[i]));
    }
    output_with(build, items);
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *column = get_text(settings, "column");
    return *column ? arena_printf(arena, "%s into %s", column, get_text(settings, "into")) : "";
}

const GemType text_to_columns_gem = {
    .name = "TextToColumns",
    .category = "Parse",
    .icon = "split",
    .help = "Splits text at a delimiter, into columns or into rows.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"column", "Column", SETTING_COLUMN},
            {"delimiter", "Split at each", SETTING_CHOICE,
             .choices = (const Choice[]){{",", "Comma"},
                                         {";", "Semicolon"},
                                         {"|", "Vertical bar"},
                                         {" ", "Space"},
                                         {"\t", "Tab"},
                                         {"\n", "Line break"},
                                         {"other", "Other text"},
                                         {0}}},
            {"other", "Delimiter", SETTING_TEXT, "Taken as it is, with any spaces.",
             .when = "delimiter", .is = "other"},
            {"into", "Into", SETTING_CHOICE,
             .choices = (const Choice[]){{"columns", "Columns"}, {"rows", "Rows"}, {0}}},
            {"count", "Number of columns", SETTING_INTEGER,
             "The last one keeps all the rest. Missing parts are NULL.", .initial = "2",
             .when = "into", .is = "columns"},
            {"names", "Names", SETTING_TEXT, "With commas between them.", "Automatic",
             .when = "into", .is = "columns"},
            {"trim", "Remove spaces around each part", SETTING_BOOLEAN},
            {0},
        },
    .build = build_text_to_columns,
    .summarize = summarize,
};
