// Deduplicate: keeps one row of each group of equal rows, or of rows with equal keys.
#include "gems/build.h"

enum { KEPT, REMOVED };

static SortKeyList preference(Build *build, Settings settings, ExprList keys) {
    SortKeyList order = sort_keys_or_upstream(settings, "order");
    if (!order.count)
        PUSH(build->arena, order, (SortKey){keys.at[0], .nulls_first = true});
    for (int i = 0; i < order.count && is_chosen(settings, "keep", "last"); i++)
        order.at[i] =
            (SortKey){order.at[i].expr, !order.at[i].descending, !order.at[i].nulls_first};
    return order;
}

static void build_deduplicate(Build *build, Settings settings) {
    Arena *arena = build->arena;
    FieldList columns = input_columns(build, 0);
    ExprList keys = get_columns(settings, "keys");
    bool whole_row = !keys.count || keys.count == columns.count,
         singles = is_chosen(settings, "keep", "unique");
    if (whole_row && !singles) {
        build_output(build, KEPT, build_query(build, "SELECT DISTINCT * FROM {in}", NULL));
        build_output(
            build, REMOVED,
            build_query(build, "SELECT * FROM {in} EXCEPT ALL SELECT DISTINCT * FROM {in}", NULL));
        return;
    }
    for (int i = keys.count ? columns.count : 0; i < columns.count; i++)
        PUSH(arena, keys, expr_name(arena, NULL, columns.at[i].name));

    // Both outputs read one numbering, so that they add up to the input even when rows tie.
    const char *name =
        spare_column_name(build->inputs.at[0].node, singles ? "_copies" : "_position");
    Expr *measure = expr_call(arena, singles ? "count" : "row_number", NULL);
    measure->window = NEW(arena, Window);
    measure->window->partition = keys;
    if (!singles)
        measure->window->order = preference(build, settings, keys);
    SelectItem item = select_item(arena, measure, name);
    item.is_hidden = true;
    Node *numbered = build_step(
        build, "numbered",
        build_query(build, "SELECT *, {item} FROM {in}", HOLES({"item", .items = {&item, 1, 0}})));
    const Hole *holes = HOLES({"numbered", .relation = node_relation(numbered, NULL)},
                              {"measure", .expr = expr_name(arena, NULL, name)});
    build_output(build, KEPT,
                 build_query(build, "SELECT * FROM {numbered} WHERE {measure} = 1", holes));
    build_output(build, REMOVED,
                 build_query(build, "SELECT * FROM {numbered} WHERE {measure} > 1", holes));
}

static const char *summarize(Arena *arena, Settings settings) {
    NameList keys = get_names(settings, "keys");
    return keys.count ? arena_printf(arena, "by %s", names_join(arena, keys, ", "))
                      : "by all columns";
}

const GemType deduplicate_gem = {
    .name = "Deduplicate",
    .category = "Prepare",
    .icon = "copy-minus",
    .help = "Keeps one row for each key. The rows removed leave by the second output.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {[KEPT] = "out", [REMOVED] = "removed"},
    .order = ORDER_USED,
    .settings =
        (const Setting[]){
            {"keys", "Rows are duplicates if they share", SETTING_COLUMNS, "NULLs count as equal.",
             "All columns"},
            {"keep", "Keep", SETTING_CHOICE,
             .choices = (const Choice[]){{"first", "The first row"},
                                         {"last", "The last row"},
                                         {"unique", "Only rows without a duplicate"},
                                         {0}}},
            {"order", "Sorted by", SETTING_LIST, "Without a key here, an earlier OrderBy decides.",
             .fields = sort_key_fields, .add_label = "Add sort key", .when = "keep",
             .is = "first last"},
            {0},
        },
    .build = build_deduplicate,
    .summarize = summarize,
};
