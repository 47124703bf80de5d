// Union: stacks its inputs, matching columns by position.
#include "gems/set_operation.h"

static void build_union(Build *build, Settings settings) {
    (void)build;
    build_set_operation(settings, QUERY_UNION, operands_by_position(settings));
}

const GemType union_gem = {
    .name = "Union",
    .category = "Join",
    .icon = "layers",
    .help = "Stacks the rows of its inputs. Columns match by position, and take the first input's "
            "names.",
    .fewest_inputs = 2,
    .most_inputs = MOST_INPUTS,
    .outputs = {"out"},
    .settings = (const Setting[]){{"distinct", "Remove duplicate rows", SETTING_BOOLEAN}, {0}},
    .build = build_union,
    .summarize = summarize_set_operation,
};
