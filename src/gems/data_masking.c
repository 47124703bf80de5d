// DataMasking: hides the values of columns behind a character or a hash.
#include "gems/compose.h"

enum { MOST_SHOWN = 1000 };

// SQL's own mask() lets letters without case, such as Chinese ones, show through.
static Expr *cover(Settings settings, Expr *text) {
    Arena *arena = settings.build->arena;
    const char *character = get_text(settings, "character");
    if (utf8_length(bytes_of(character)) != 1)
        build_fail(settings, "character", "INVALID_SETTING", "Give one character to mask with.");
    const char *escape = *character == '$' || *character == '\\' ? "\\" : "";
    const char *pattern = get_flag(settings, "keep_layout") ? "[\\p{L}\\p{M}\\p{N}]" : "[\\s\\S]";
    return FORMULA(settings.build, "regexp_replace({1}, {2}, {3})", text,
                   expr_string(arena, pattern),
                   expr_string(arena, arena_printf(arena, "%s%s", escape, character)));
}

static Expr *masked(Build *build, Settings settings, Expr *text) {
    Arena *arena = build->arena;
    int first = get_integer_within(settings, "show_first", 0, MOST_SHOWN),
        last = get_integer_within(settings, "show_last", 0, MOST_SHOWN);
    if (!first && !last)
        return cover(settings, text);
    Expr *shown = expr_integer(arena, first + last);
    Expr *result = cover(settings, FORMULA(build, "substring({1}, {2}, length({1}) - {3})", text,
                                           expr_integer(arena, first + 1), shown));
    if (first)
        result = FORMULA(build, "left({1}, {2}) || {3}", text, expr_integer(arena, first), result);
    if (last)
        result = FORMULA(build, "{3} || right({1}, {2})", text, expr_integer(arena, last), result);
    return FORMULA(build, "CASE WHEN length({1}) > {2} THEN {3} ELSE {4} END", text, shown, result,
                   cover(settings, text));
}

static Expr *hashed(Build *build, Settings settings, Expr *text) {
    const char *salt = get_text(settings, "salt");
    if (*salt)
        text = FORMULA(build, "{1} || {2}", expr_string(build->arena, salt), text);
    return FORMULA(build,
                   is_chosen(settings, "method", "md5")      ? "md5({1})"
                   : is_chosen(settings, "method", "sha1")   ? "sha1({1})"
                   : is_chosen(settings, "method", "sha256") ? "sha2({1}, 256)"
                                                             : "sha2({1}, 512)",
                   text);
}

static void build_data_masking(Build *build, Settings settings) {
    ExprList columns = get_columns(settings, "columns");
    // Passing the rows on would look as if they had been masked.
    if (!columns.count)
        build_fail(settings, "columns", "MISSING_SETTING", "Choose the columns to hide.");
    SelectList items = {0};
    EACH(column, columns) {
        Expr *text = column_as_text(build, *column);
        Expr *hidden = is_chosen(settings, "method", "mask") ? masked(build, settings, text)
                                                             : hashed(build, settings, text);
        PUSH(build->arena, items, select_item(build->arena, hidden, column_name(*column)));
    }
    output_with(build, items);
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *columns = summarize_names(settings, "columns");
    return *columns ? arena_printf(arena, "%s: %s", columns, get_text(settings, "method")) : "";
}

const GemType data_masking_gem = {
    .name = "DataMasking",
    .category = "Prepare",
    .icon = "eye-off",
    .help = "Hides the values of columns behind a character or a hash.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"columns", "Columns", SETTING_COLUMNS, "They become text. NULL stays NULL."},
            {"method", "Method", SETTING_CHOICE,
             "Equal values get equal hashes, so hashed keys still join.",
             .choices = (const Choice[]){{"mask", "Mask the characters"},
                                         {"sha256", "Hash with SHA-256"},
                                         {"sha512", "Hash with SHA-512"},
                                         {"sha1", "Hash with SHA-1"},
                                         {"md5", "Hash with MD5"},
                                         {0}}},
            {"character", "Mask with", SETTING_TEXT, .initial = "*", .when = "method",
             .is = "mask"},
            {"keep_layout", "Leave spaces and punctuation", SETTING_BOOLEAN, .initial = "true",
             .when = "method", .is = "mask"},
            {"show_first", "Characters shown at the start", SETTING_INTEGER, .initial = "0",
             .when = "method", .is = "mask"},
            {"show_last", "Characters shown at the end", SETTING_INTEGER,
             "A value so short that all of it would show is masked entirely.", .initial = "0",
             .when = "method", .is = "mask"},
            {"salt", "Salt", SETTING_TEXT,
             "Put before each value, so that others can't hash their guesses. Whoever has the "
             "project or its SQL can read it.",
             "None", .when = "method", .is = "sha256 sha512 sha1 md5"},
            {0},
        },
    .build = build_data_masking,
    .summarize = summarize,
};
