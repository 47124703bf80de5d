// Union: stacks its inputs, matching columns by position.
#include "gems/build.h"

// Same names in other places are far more often a mistake than a plan.
static void compare_columns(Build *build, Settings settings, int index) {
    FieldList first = input_columns(build, 0), other = input_columns(build, index);
    const char *first_label = build->inputs.at[0].label, *label = build->inputs.at[index].label;
    if (first.count != other.count) {
        build_fail(settings, NULL, "NUM_COLUMNS_MISMATCH",
                   "%s has %d columns, but %s has %d. Line them up with a Reformat.", first_label,
                   first.count, label, other.count);
        return;
    }
    for (int i = 0; i < other.count; i++) {
        int place = field_index(first, other.at[i].name);
        if (place >= 0 && place != i) {
            build_warn(settings, NULL, "COLUMNS_OUT_OF_ORDER",
                       "%s is column %d of %s but column %d of %s, so it is stacked under %s.",
                       other.at[i].name, place + 1, first_label, i + 1, label, first.at[i].name);
            return;
        }
    }
}

static void build_union(Build *build, Settings settings) {
    Query *query = NEW(build->arena, Query);
    *query = (Query){.kind = QUERY_UNION,
                     .span = setting_span(settings, NULL),
                     .distinct = get_flag(settings, "distinct")};
    for (int i = 0; i < build->inputs.count; i++) {
        compare_columns(build, settings, i);
        PUSH(build->arena, query->operands,
             query_select_all(build->arena, node_relation(build->inputs.at[i].node, NULL)));
    }
    build_output(build, 0, query);
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return get_flag(settings, "distinct") ? "without duplicates" : "all rows";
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
    .summarize = summarize,
};
