// FuzzyMatch: pairs of rows whose texts are nearly the same.
#include "gems/measures.h"
#include "sql/quote.h"

static const char *const sides[] = {"a", "b"};

static Expr *compared_text(Settings settings, int side, Field column) {
    Build *build = settings.build;
    if (column.type->kind != TYPE_STRING)
        build_fail(settings, side ? "right" : "left", "DATATYPE_MISMATCH",
                   "%s is %s, not text. Change its type with a Reformat first.",
                   quote_name(build->arena, column.name), type_sql(build->arena, column.type));
    return formula(build, get_flag(settings, "loose") ? "lower(trim({text}))" : "{text}",
                   HOLES({"text", .expr = expr_name(build->arena, sides[side], column.name)}));
}

// Rounded down, so that only equal texts score 100. Two empty texts have no score.
static Expr *similarity(Settings settings, ColumnPair texts) {
    return formula(settings.build,
                   "100 * (greatest(length({a}), length({b})) - levenshtein({a}, {b}))"
                   " DIV nullif(greatest(length({a}), length({b})), 0)",
                   HOLES({"a", .expr = compared_text(settings, 0, texts.left)},
                         {"b", .expr = compared_text(settings, 1, texts.right)}));
}

// A number for each row, so that within one input a pair comes once and no row meets itself.
static Node *number_rows(Build *build, const char *name) {
    Arena *arena = build->arena;
    FieldList columns = input_columns(build, 0);
    SortKeyList order = {0};
    EACH(column, columns)
        if (type_is_ordered(column->type))
            PUSH(arena, order,
                 (SortKey){expr_name(arena, NULL, column->name), .nulls_first = true});
    SelectItem item = select_item(
        arena,
        formula(build, "row_number() OVER (ORDER BY {order})", HOLES({"order", .order = order})),
        name);
    return build_step(build, "numbered",
                      build_query(build, "SELECT *, {number} FROM {in}",
                                  HOLES({"number", .items = {&item, 1, 0}})));
}

static SelectList paired_columns(Build *build, Expr *score) {
    Arena *arena = build->arena;
    Map taken = {.arena = arena};
    SelectList items = {0};
    for (int side = 0; side < 2; side++) {
        FieldList columns = input_columns(build, side && has_second_input(build));
        EACH(column, columns)
            PUSH(arena, items,
                 select_item(arena, expr_name(arena, sides[side], column->name),
                             unique_name(&taken, column->name)));
    }
    PUSH(arena, items, select_item(arena, score, unique_name(&taken, "similarity")));
    return items;
}

static void build_fuzzy_match(Build *build, Settings settings) {
    Arena *arena = build->arena;
    ColumnPair texts;
    if (!get_column_pair(settings, &texts)) {
        build_fail(settings, "left", "MISSING_SETTING", "Choose the column of text to compare.");
        return;
    }
    int least = get_integer(settings, "threshold");
    if (least < 0 || least > 100)
        build_fail(settings, "threshold", "INVALID_SETTING", "The similarity runs from 0 to 100.");
    Expr *score = similarity(settings, texts), *condition = NULL;
    ColumnPairList blocks = get_column_pairs(settings, "blocks");
    EACH(block, blocks)
        condition = expr_and(arena, condition,
                             expr_call(arena, "=", expr_name(arena, sides[0], block->left.name),
                                       expr_name(arena, sides[1], block->right.name), NULL));
    const Node *left = build->inputs.at[0].node, *right;
    if (has_second_input(build)) {
        right = build->inputs.at[1].node;
    } else {
        const char *number = spare_column_name(left, "_position");
        left = right = number_rows(build, number);
        condition = expr_and(arena, condition,
                             expr_call(arena, "<", expr_name(arena, sides[0], number),
                                       expr_name(arena, sides[1], number), NULL));
    }
    condition =
        expr_and(arena, condition, expr_call(arena, ">=", score, expr_integer(arena, least), NULL));
    Relation *pairs = relation_join(arena, JOIN_INNER, node_relation(left, sides[0]),
                                    node_relation(right, sides[1]), condition);
    build_output(build, 0,
                 build_query(build, "SELECT {columns} FROM {pairs}",
                             HOLES({"columns", .items = paired_columns(build, score)},
                                   {"pairs", .relation = pairs})));
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *column = get_text(settings, "left");
    return *column
               ? arena_printf(arena, "%s, %d%% alike", column, get_integer(settings, "threshold"))
               : "";
}

const GemType fuzzy_match_gem = {
    .name = "FuzzyMatch",
    .category = "Transform",
    .icon = "equal-approximately",
    .help = "Finds pairs of rows with nearly the same text, within one input or between two.",
    .fewest_inputs = 1,
    .most_inputs = 2,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"left", "Compare", SETTING_COLUMN,
             "NULL matches nothing, and two empty texts don't match."},
            {"right", "With, in a second input", SETTING_COLUMN, .placeholder = "The same name",
             .source = FROM_ALL_BUT_FIRST},
            {"threshold", "Least similarity, in percent", SETTING_INTEGER,
             "100, less the share of the longer text that must be edited (Levenshtein).",
             .initial = "80"},
            {"loose", "Ignore case and outer spaces", SETTING_BOOLEAN, .initial = "true"},
            {"blocks", "Only compare rows that share", SETTING_LIST,
             "Without such a key every row meets every other, which is slow for large inputs.",
             .fields = column_pair_fields, .add_label = "Add blocking key"},
            {0},
        },
    .build = build_fuzzy_match,
    .summarize = summarize,
};
