// File: reads a file on the warehouse. A local table stands in for it in the preview.
#include "gems/build.h"

static void build_file(Build *build, Settings settings) {
    const char *path = get_trimmed(settings, "path");
    const TableInfo *stand_in = get_table(settings, "table", &build->error);
    if (!stand_in)
        build_fail(settings, "table", "MISSING_SETTING",
                   "Add a CSV file with the same columns to the project, and choose it here.");
    if (!path)
        build_fail(settings, "path", "MISSING_SETTING", "Type where the file is on the warehouse.");
    if (!path || !stand_in)
        return;
    Error unfilled = {.arena = build->arena};
    External file = {
        .format = get_text(settings, "format"),
        .path = parameters_fill(build->arena, path, build->workshop->parameters, &unfilled),
        .is_partial = !get_flag(settings, "complete")};
    if (failed(&unfilled))
        build_fail(settings, "path", unfilled.code, "%s", unfilled.message);
    build_output(build, 0, select_columns(build, build_external(build, stand_in, file)));
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return get_text(settings, "path");
}

const GemType file_gem = {
    .name = "File",
    .category = "Source/Target",
    .icon = "file-text",
    .help = "Reads a CSV, JSON or Parquet file at a path on the warehouse. A local file stands in "
            "for it in the preview.",
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"path", "Path on the warehouse", SETTING_TEXT,
             "A file, or a folder of them. {name} stands for a parameter.",
             "/Volumes/main/default/uploads/orders.csv"},
            {"format", "Format", SETTING_CHOICE,
             .choices = (const Choice[]){{"csv", "CSV, with commas and a header"},
                                         {"json", "JSON, one object a line"},
                                         {"parquet", "Parquet"},
                                         {0}}},
            {"table", "Local stand-in", SETTING_TABLE,
             "Its columns and types are the file's, and its rows are shown here."},
            {"complete", "The stand-in has all of the file's rows", SETTING_BOOLEAN},
            {0},
        },
    .build = build_file,
    .summarize = summarize,
};
