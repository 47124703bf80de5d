// UnionByName: stacks its inputs, matching columns by name.
#include "gems/set_operation.h"
#include "sql/quote.h"

static FieldList every_column(const Build *build) {
    FieldList all = {0};
    for (int i = 0; i < build->inputs.count; i++) {
        FieldList columns = input_columns(build, i);
        EACH(column, columns)
            if (field_index(all, column->name) < 0)
                PUSH(build->arena, all, *column);
    }
    return all;
}

static Query *line_up(Settings settings, int input, FieldList all) {
    Build *build = settings.build;
    Arena *arena = build->arena;
    FieldList own = input_columns(build, input);
    SelectList items = {0};
    EACH(column, all) {
        bool is_there = field_index(own, column->name) >= 0;
        if (!is_there && is_chosen(settings, "missing", "error"))
            build_fail(settings, "missing", "COLUMNS_DIFFER",
                       "%s has no column %s. Add it, or fill missing columns with NULL.",
                       build->inputs.at[input].label, quote_name(arena, column->name));
        Expr *value = is_there ? expr_name(arena, NULL, column->name)
                               : expr_literal(arena, type_of(TYPE_NULL), NULL_VALUE);
        PUSH(arena, items, select_item(arena, value, column->name));
    }
    return build_query(
        build, "SELECT {items} FROM {rows}",
        HOLES({"items", .items = items},
              {"rows", .relation = node_relation(build->inputs.at[input].node, NULL)}));
}

static void build_union_by_name(Build *build, Settings settings) {
    FieldList all = every_column(build);
    QueryList operands = {0};
    for (int i = 0; i < build->inputs.count; i++)
        PUSH(build->arena, operands, line_up(settings, i, all));
    build_set_operation(settings, QUERY_UNION, operands);
}

const GemType union_by_name_gem = {
    .name = "UnionByName",
    .category = "Join",
    .icon = "layers-2",
    .help = "Stacks the rows of its inputs. Columns match by name, in whatever order they come.",
    .fewest_inputs = 2,
    .most_inputs = MOST_INPUTS,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"missing", "A column that an input lacks", SETTING_CHOICE,
             .choices =
                 (const Choice[]){{"null", "Is NULL in its rows"}, {"error", "Is an error"}, {0}}},
            {"distinct", "Remove duplicate rows", SETTING_BOOLEAN},
            {0},
        },
    .build = build_union_by_name,
    .summarize = summarize_set_operation,
};
