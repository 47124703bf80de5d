// Intersect: the rows that all of its inputs have.
#include "gems/set_operation.h"

static void build_intersect(Build *build, Settings settings) {
    (void)build;
    build_set_operation(settings, QUERY_INTERSECT, operands_by_position(settings));
}

const GemType intersect_gem = {
    .name = "Intersect",
    .category = "Join",
    .icon = "squares-intersect",
    .help = "Keeps the rows that are in every input. Columns match by position, and NULLs count as "
            "equal.",
    .fewest_inputs = 2,
    .most_inputs = MOST_INPUTS,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"distinct", "Remove duplicate rows", SETTING_BOOLEAN,
             "Otherwise a row comes as often as in the input that has the fewest of it.",
             .initial = "true"},
            {0},
        },
    .build = build_intersect,
    .summarize = summarize_set_operation,
};
