// Limit: keeps the first rows.
#include "gems/build.h"

static void build_limit(Build *build, Settings settings) {
    int count = get_integer(settings, "count");
    SortKeyList order = node_sort_keys(build->inputs.at[0].node);
    if (count < 0)
        build_fail(settings, "count", "INVALID_SETTING", "The number of rows can't be negative.");
    if (!order.count)
        build_warn(settings, NULL, "NO_ORDER",
                   "Nothing sorts these rows, so the warehouse may keep different ones. Put an "
                   "OrderBy before this gem.");
    build_output(build, 0,
                 build_query(build, "SELECT * FROM {in} ORDER BY {order} LIMIT {count}",
                             HOLES({"order", .order = order},
                                   {"count", .expr = expr_integer(build->arena, count)})));
}

static const char *summarize(Arena *arena, Settings settings) {
    return arena_printf(arena, "first %s", count_text(arena, get_integer(settings, "count")));
}

const GemType limit_gem = {
    .name = "Limit",
    .category = "Prepare",
    .icon = "scissors",
    .help = "Keeps the first rows, in the order that an earlier OrderBy gave them.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_USED_AND_KEPT,
    .settings =
        (const Setting[]){{"count", "Number of rows", SETTING_INTEGER, .initial = "100"}, {0}},
    .build = build_limit,
    .summarize = summarize,
};
