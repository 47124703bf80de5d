// Except: the rows of the first input that no other has.
#include "gems/set_operation.h"

static void build_except(Build *build, Settings settings) {
    (void)build;
    build_set_operation(settings, QUERY_EXCEPT, operands_by_position(settings));
}

const GemType except_gem = {
    .name = "Except",
    .category = "Join",
    .icon = "squares-subtract",
    .help = "Keeps the rows of the first input that are in no other. Columns match by position, "
            "and NULLs count as equal.",
    .fewest_inputs = 2,
    .most_inputs = MOST_INPUTS,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"distinct", "Remove duplicate rows", SETTING_BOOLEAN,
             "Otherwise each row of a later input cancels one equal row of the first.",
             .initial = "true"},
            {0},
        },
    .build = build_except,
    .summarize = summarize_set_operation,
};
