// CountRecords: one row of counts.
#include "gems/compose.h"

static void build_count_records(Build *build, Settings settings) {
    Arena *arena = build->arena;
    ExprList columns = get_columns(settings, "columns");
    SelectList counts = {0};
    EACH(column, columns) {
        const char *name = input_spelling(build, *column);
        const Hole *holes = HOLES({"column", .expr = *column});
        PUSH(arena, counts,
             select_item(arena, formula(build, "count({column})", holes),
                         arena_printf(arena, "%s_not_null", name)));
        if (get_flag(settings, "distinct"))
            PUSH(arena, counts,
                 select_item(arena, formula(build, "count(DISTINCT {column})", holes),
                             arena_printf(arena, "%s_distinct", name)));
    }
    build_output(build, 0,
                 build_query(build, "SELECT count(*) AS row_count, {counts} FROM {in}",
                             HOLES({"counts", .items = counts})));
}

static const char *summarize(Arena *arena, Settings settings) {
    NameList names = get_names(settings, "columns");
    return names.count ? arena_printf(arena, "rows, %s", names_join(arena, names, ", ")) : "rows";
}

const GemType count_records_gem = {
    .name = "CountRecords",
    .category = "Transform",
    .icon = "tally-5",
    .help = "Counts the rows, and the values in chosen columns.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"columns", "Also count the values of", SETTING_COLUMNS, "NULL is not a value.",
             "Nothing: only rows"},
            {"distinct", "Count distinct values too", SETTING_BOOLEAN, .initial = "true"},
            {0},
        },
    .build = build_count_records,
    .summarize = summarize,
};
