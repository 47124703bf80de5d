// The files of an export.
#include "project/files.h"
#include "engine/csv.h"
#include "export/sql.h"
#include "export/statements.h"
#include "sql/quote.h"

static const char how_to_run[] = "\nRun each script from the top, in one session, in the "
                                 "Databricks SQL editor or as a SQL file task.\n"
                                 "It needs Databricks SQL or Runtime 14.1 or later, and sets ANSI "
                                 "mode and the time zone UTC itself.\n\n"
                                 "- The catalogs that it names must exist. It creates missing "
                                 "schemas for the tables that it creates.\n"
                                 "- Phases run in order, and an error stops the script. Each write "
                                 "is one statement, so it is all or nothing.\n"
                                 "- Seeds are replaced on every run. Rows that later steps must "
                                 "see unchanged are kept in the schema\n"
                                 "  `lapidary_scratch` of the project's catalog, and dropped at "
                                 "the end, so run one copy at a time.\n";

bool export_project(Compilation *compilation, Warehouse *warehouse, cJSON *files, Error *error) {
    Arena *arena = error->arena;
    NameList names = record_file_names(arena, compilation->project, "pipeline");
    PipelineList order = pipelines_in_running_order(arena, compilation);
    Buffer readme = {.arena = arena};
    buffer_add(&readme, "# SQL for Databricks\n\nThe scripts, in the order to run them:\n\n");
    int count = 0;
    EACH(pipeline, order) {
        if (!(*pipeline)->gems.count)
            continue;
        const Plan *plan = plan_pipeline(arena, *pipeline, error);
        const char *script = plan ? export_script(plan, warehouse, error) : NULL;
        if (!script)
            return false;
        int index = 0;
        while (compilation->pipelines.at[index] != *pipeline)
            index++;
        const char *path = arena_printf(arena, "%s.sql", names.at[index]);
        json_set_text(files, path, script);
        buffer_printf(&readme, "%d. `%s`\n", ++count, path);
    }
    buffer_add(&readme, how_to_run);
    json_set_text(files, "README.md", buffer_text(&readme));
    return count || fail(error, "NOTHING_TO_EXPORT", NO_SPAN,
                         "There is nothing to export yet. Add a gem to a pipeline.");
}

static void put_loader(Buffer *out, const TableInfo *table, const Table *rows, const char *file) {
    Arena *arena = out->arena;
    buffer_printf(out,
                  "-- Loads %s into %s, with exact types.\n-- Upload the file to a volume, and put "
                  "its path below.\n\n"
                  "SET TIME ZONE 'UTC';\n\n",
                  file, quote_comment(arena, table->name));
    put_create_schema(out, table->path);
    put_file_view(out, "uploaded", rows->columns, "csv",
                  arena_printf(arena, "/Volumes/%s/%s/uploads/%s", table->path.at[0],
                               table->path.at[1], file));
    // A table of that name may be the real one, with more rows than this copy.
    buffer_printf(out,
                  "-- This stops if the table exists, rather than replace it.\nCREATE TABLE %s ",
                  quote_path(arena, table->path));
    put_table_format(out, rows->columns);
    buffer_add(out, " AS\nSELECT * FROM uploaded;\n");
}

void export_table(Arena *arena, const TableInfo *table, const Table *rows, cJSON *files) {
    const char *name = file_name_for(arena, table->path.at[table->path.count - 1]);
    const char *file = arena_printf(arena, "%s.csv", name);
    Buffer csv = {0}, sql = {.arena = arena};
    csv_write(&csv, rows);
    json_set_text(files, file, buffer_text(&csv));
    buffer_free(&csv);
    put_loader(&sql, table, rows, file);
    json_set_text(files, arena_printf(arena, "load_%s.sql", name), buffer_text(&sql));
}
