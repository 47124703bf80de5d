// FindDuplicates: picks rows by how many share their key, or by their place among those.
#include "gems/compose.h"

#include <limits.h>

static Expr *measure(Build *build, Settings settings) {
    Arena *arena = build->arena;
    ExprList keys = columns_or_all(settings, "keys");
    SortKeyList order = {0};
    if (is_chosen(settings, "by", "size"))
        return over(arena, expr_call(arena, "count", NULL), keys, order);
    // Rows that are alike in every column need no sort to choose between them.
    if (keys.count == input_columns(build, 0).count)
        PUSH(arena, order, (SortKey){keys.at[0], .nulls_first = true});
    else
        order = window_order(settings);
    return over(arena, expr_call(arena, "row_number", NULL), keys, order);
}

static void build_find_duplicates(Build *build, Settings settings) {
    Arena *arena = build->arena;
    const Node *input = build->inputs.at[0].node;
    int from = get_integer_within(settings, "from", 1, INT_MAX);
    int to = get_integer(settings, "to") ? get_integer_within(settings, "to", from, INT_MAX) : 0;
    const char *name = get_trimmed(settings, "name");
    SelectList items = {0};
    if (name)
        PUSH(arena, items,
             select_item(arena, measure(build, settings), fresh_name(settings, "name", name)));
    Expr *number = name ? expr_name(arena, NULL, name)
                        : add_hidden(input, &items, measure(build, settings),
                                     is_chosen(settings, "by", "size") ? "_copies" : "_position");
    output_where(build, build_step(build, "numbered", select_with(build, input, items)),
                 FORMULA(build,
                         !to          ? "{1} >= {2}"
                         : to == from ? "{1} = {2}"
                                      : "{1} BETWEEN {2} AND {3}",
                         number, expr_integer(arena, from), expr_integer(arena, to)));
}

static void probe(Build *build, Settings settings, const Prober *prober) {
    (void)build;
    if (is_chosen(settings, "by", "position"))
        warn_of_ties(settings, prober, columns_or_all(settings, "keys"),
                     get_sort_keys(settings, "order"));
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *keys = summarize_names(settings, "keys");
    return arena_printf(arena, "by %s", *keys ? keys : "all columns");
}

const GemType find_duplicates_gem = {
    .name = "FindDuplicates",
    .category = "Prepare",
    .icon = "copy",
    .help = "Shows the rows that share a key: all of them, or only the later copies.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_USED_AND_KEPT,
    .settings =
        (const Setting[]){
            {"keys", "Rows are duplicates if they share", SETTING_COLUMNS, "NULLs count as equal.",
             "All columns"},
            {"by", "Pick rows by", SETTING_CHOICE,
             .choices = (const Choice[]){{"size", "The size of their group"},
                                         {"position", "Their position in their group"},
                                         {0}}},
            {"from", "From", SETTING_INTEGER,
             "From 2, size finds every duplicate, and position all but the first of each.",
             .initial = "2"},
            {"to", "Up to", SETTING_INTEGER, .placeholder = "No limit"},
            ORDER_SETTING(.when = "by", .is = "position"),
            {"name", "Show that number in a column", SETTING_TEXT, .placeholder = "Not shown"},
            {0},
        },
    .build = build_find_duplicates,
    .summarize = summarize,
    .probe = probe,
};
