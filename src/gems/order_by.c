// OrderBy: sorts the rows.
#include "gems/build.h"

static void build_order_by(Build *build, Settings settings) {
    SortKeyList keys = get_sort_keys(settings, "keys");
    build_output(
        build, 0,
        build_query(build, "SELECT * FROM {in} ORDER BY {keys}", HOLES({"keys", .order = keys})));
}

static const char *summarize(Arena *arena, Settings settings) {
    return summarize_sort_keys(arena, settings, "keys");
}

const GemType order_by_gem = {
    .name = "OrderBy",
    .category = "Prepare",
    .icon = "sort",
    .help = "Sorts the rows. The order holds through Filter, Reformat and Limit.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"keys", "Sort by", SETTING_LIST, "Later keys settle ties in earlier ones.",
             .fields = sort_key_fields, .add_label = "Add sort key"},
            {0},
        },
    .build = build_order_by,
    .summarize = summarize,
};
