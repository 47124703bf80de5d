// RunningTotal: adds up columns row by row.
#include "gems/measures.h"

static void build_running_total(Build *build, Settings settings) {
    Arena *arena = build->arena;
    ExprList columns = get_columns(settings, "columns");
    Map taken = names_in_use(build);
    SelectList totals = {0};
    EACH(column, columns) {
        require_number(settings, "columns", *column);
        Expr *total = formula(build,
                              "coalesce(sum({column}) OVER (PARTITION BY {groups} ORDER BY {order} "
                              "ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW), 0)",
                              HOLES({"column", .expr = *column},
                                    {"groups", .exprs = get_columns(settings, "group_by")},
                                    {"order", .order = required_sort_keys(settings, "order")}));
        const char *name =
            arena_printf(arena, "%s%s", get_text(settings, "prefix"), (*column)->path.at[0]);
        PUSH(arena, totals, select_item(arena, total, unique_name(&taken, name)));
    }
    build_output(
        build, 0,
        build_query(build, "SELECT *, {totals} FROM {in}", HOLES({"totals", .items = totals})));
}

static const char *summarize(Arena *arena, Settings settings) {
    return summarize_per_group(arena, names_join(arena, get_names(settings, "columns"), ", "),
                               get_names(settings, "group_by"));
}

const GemType running_total_gem = {
    .name = "RunningTotal",
    .category = "Transform",
    .icon = "trending-up",
    .help = "Adds the total so far to each row.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_USED_AND_KEPT,
    .settings =
        (const Setting[]){
            {"columns", "Add up", SETTING_COLUMNS, "NULL counts as 0."},
            {"group_by", "Start again for each", SETTING_COLUMNS,
             .placeholder = "Nothing: one total throughout"},
            {"order", "Sorted by", SETTING_LIST, "Without a key here, an earlier OrderBy decides.",
             .fields = sort_key_fields, .add_label = "Add sort key"},
            {"prefix", "Start the new names with", SETTING_TEXT, .initial = "running_"},
            {0},
        },
    .build = build_running_total,
    .summarize = summarize,
};
