// Printing a plan, step by step.
#include "export/sql.h"

#include "base/digest.h"
#include "export/statements.h"
#include "sql/print.h"
#include "sql/quote.h"

#define SCRATCH_SCHEMA "lapidary_scratch"

typedef struct {
    Arena *arena;
    Buffer out;
    Error *error;
    const Pipeline *pipeline;
    Map kept;     // node → the path of its scratch table
    Map schemas;  // those created so far
    bool in_view; // which outlives both the variables and the kept rows
} Script;

static NameList *kept_path(const Script *script, const Node *node) {
    const MapEntry *entry = map_find(&script->kept, node_key(&node));
    return entry && !script->in_view ? entry->value : NULL;
}

static bool is_kept(const Node *node, void *script) {
    return kept_path(script, node) != NULL;
}

static NameList locate(void *script, const Source *source) {
    const NameList *path = kept_path(script, source->handle);
    return path ? *path : source->path;
}

static NamedQueryList ctes_for(Script *script, Node *node) {
    NodeList nodes = nodes_behind(script->arena, node, is_kept, script);
    NamedQueryList with = {0};
    EACH(each, nodes)
        if ((*each)->query && !is_kept(*each, script))
            PUSH(script->arena, with, (NamedQuery){(*each)->source.path.at[0], (*each)->query});
    return with;
}

// Prints a template, in which {rows} is the node, after the CTEs that the node needs.
static void put_over(Script *script, Node *node, const char *sql, Hole extra, int indent) {
    const Hole *holes =
        HOLES({"rows", .relation = relation_of_source(script->arena, &node->source, NULL)}, extra);
    const Checked *checked = check_query(
        script->arena, template_query(script->arena, sql, holes, NO_SPAN, script->error), NULL,
        script->error);
    buffer_printf(&script->out, "%*s", indent * 2, "");
    if (checked)
        print_query(&script->out, checked,
                    &(PrintOptions){.locate = locate,
                                    .context = script,
                                    .with = ctes_for(script, node),
                                    .indent = indent});
}

static void put_select(Script *script, Node *node) {
    SortKeyList order = {0};
    EACH(key, node->ordering)
        PUSH(script->arena, order,
             (SortKey){expr_name(script->arena, NULL, key->column), key->descending,
                       key->nulls_first});
    put_over(script, node, "SELECT * FROM {rows} ORDER BY {order}", (Hole){"order", .order = order},
             0);
}

// The node's own query ends the statement, with no CTE of its own.
static void put_rows(Script *script, Node *node, int indent) {
    if (is_kept(node, script)) {
        put_over(script, node, "SELECT * FROM {rows}", (Hole){0}, indent);
        return;
    }
    NamedQueryList with = ctes_for(script, node);
    with.count--;
    buffer_printf(&script->out, "%*s", indent * 2, "");
    print_query(&script->out, node->query,
                &(PrintOptions){.locate = locate,
                                .context = script,
                                .with = with,
                                .indent = indent,
                                .inlines_parameters = script->in_view});
}

static void ensure_schema(Script *script, NameList path) {
    const char *schema = names_join(script->arena, (NameList){path.at, path.count - 1, 0}, ".");
    if (!map_get(&script->schemas, schema))
        put_create_schema(&script->out, path);
    map_put(&script->schemas, schema, script);
}

static void put_comment(Script *script, const char *text) {
    buffer_printf(&script->out, "-- %s\n", quote_comment(script->arena, text));
}

static void put_keep(Script *script, const Step *step) {
    Arena *arena = script->arena;
    // The gem's id keeps pipelines that share the scratch schema apart, and the name short.
    const char *name = step->node->source.path.at[step->node->source.path.count - 1];
    const char *owner =
        digest_text(arena, bytes_of(arena_printf(arena, "%s %s %s", script->pipeline->name,
                                                 step->gem->build.id, name)));
    NameList path = {0};
    PUSH(arena, path, json_text(project_settings(script->pipeline->workshop.project), "catalog"));
    PUSH(arena, path, SCRATCH_SCHEMA);
    PUSH(arena, path,
         arena_printf(arena, "%s_%.8s",
                      snake_case(arena, text_excerpt(arena, bytes_of(name)), "rows"), owner));
    ensure_schema(script, path);
    put_comment(script,
                arena_printf(arena, "Keep the rows of %s: computed again later, they could differ.",
                             step->gem->build.label));
    buffer_printf(&script->out, "CREATE OR REPLACE TABLE %s ", quote_path(arena, path));
    put_table_format(&script->out, step->node->source.columns);
    buffer_add(&script->out, " AS\n");
    put_rows(script, step->node, 0);
    buffer_add(&script->out, ";\n\n");
    map_entry(&script->kept, node_key((const Node *const *)&step->node))->value =
        CLONE(arena, &path);
}

// SET runs at once, whereas a client may never fetch a SELECT's rows, and so never raise its error.
static void put_assert(Script *script, const Step *step) {
    Arena *arena = script->arena;
    if (step->assertion->only_warns) {
        put_comment(script,
                    arena_printf(arena, "%s: any rows here are a warning, and stop nothing.",
                                 step->gem->build.label));
        put_over(script, step->node, "SELECT * FROM {rows} LIMIT 100", (Hole){0}, 0);
        buffer_add(&script->out, ";\n\n");
        return;
    }
    const char *message =
        arena_printf(arena, "%s. For example (%s): ", step->assertion->message,
                     names_join(arena, field_names(arena, step->node->source.columns), ", "));
    put_comment(script, arena_printf(arena, "%s: stop if %s has any rows.", step->gem->build.label,
                                     step->node->source.path.at[0]));
    buffer_add(&script->out, "SET VAR guard = (\n");
    put_over(script, step->node,
             "SELECT CASE WHEN count(*) > 0 THEN raise_error({message} || concat_ws(' ', "
             "collect_list(offender))) END"
             " FROM (SELECT string(struct(*)) AS offender FROM {rows} LIMIT 10) AS shown",
             (Hole){"message", .expr = expr_string(arena, message)}, 1);
    buffer_add(&script->out, "\n);\n\n");
}

static void put_merge(Script *script, const Write *write, NameList columns) {
    Buffer *out = &script->out;
    buffer_printf(out, "MERGE INTO %s AS target\nUSING (\n",
                  quote_path(script->arena, write->table->path));
    put_rows(script, write->rows, 1);
    buffer_add(out, "\n) AS source\n");
    EACH(key, write->keys) {
        const char *name = quote_name(script->arena, *key);
        buffer_printf(out, "%s target.%s <=> source.%s\n", key == write->keys.at ? "ON" : "  AND",
                      name, name);
    }
    const char *lead = "WHEN MATCHED THEN UPDATE SET\n";
    EACH(column, columns) {
        const char *name = quote_name(script->arena, *column);
        if (name_index(write->keys, *column) < 0) {
            buffer_printf(out, "%s  target.%s = source.%s", lead, name, name);
            lead = ",\n";
        }
    }
    buffer_add(out, columns.count > write->keys.count ? "\nWHEN NOT MATCHED THEN INSERT "
                                                      : "WHEN NOT MATCHED THEN INSERT ");
    put_column_list(out, columns, NULL, 0);
    buffer_add(out, " VALUES ");
    put_column_list(out, columns, "source", 0);
}

static void put_view(Script *script, const Step *step) {
    ensure_schema(script, step->write->table->path);
    put_comment(script, step->gem->build.label);
    buffer_printf(&script->out, "CREATE OR REPLACE VIEW %s AS\n",
                  quote_path(script->arena, step->write->table->path));
    script->in_view = true;
    put_rows(script, step->write->rows, 0);
    script->in_view = false;
    buffer_add(&script->out, ";\n\n");
}

static void put_write(Script *script, const Step *step) {
    const Write *write = step->write;
    NameList path = write->table->path,
             columns = field_names(script->arena, write->rows->source.columns);
    if (write->creates) {
        ensure_schema(script, path);
        put_create_table(&script->out, "CREATE TABLE IF NOT EXISTS", path, write->columns);
    }
    put_comment(script, step->gem->build.label);
    if (write->mode == WRITE_UPSERT) {
        put_merge(script, write, columns);
    } else {
        buffer_printf(&script->out, "INSERT %s %s ",
                      write->mode == WRITE_APPEND ? "INTO" : "OVERWRITE",
                      quote_path(script->arena, path));
        put_column_list(&script->out, columns, NULL, 0);
        buffer_add_char(&script->out, '\n');
        put_rows(script, write->rows, 0);
    }
    buffer_add(&script->out, ";\n\n");
}

static void put_step(Script *script, const Step *step) {
    switch (step->kind) {
    case STEP_KEEP: put_keep(script, step); break;
    case STEP_ASSERT: put_assert(script, step); break;
    case STEP_WRITE: (step->write->mode == WRITE_VIEW ? put_view : put_write)(script, step); break;
    case STEP_SELECT:
        put_comment(script, step->gem->build.label);
        put_select(script, step->node);
        buffer_add(&script->out, ";\n\n");
        break;
    }
}

static void put_heading(Script *script, const char *title) {
    buffer_printf(&script->out, "-- ===== %s =====\n\n", title);
}

static bool is_used(const Plan *plan, const Parameter *parameter) {
    EACH(node, plan->nodes)
        for (int i = 0; (*node)->query && i < (*node)->query->parameters.count; i++)
            if ((*node)->query->parameters.at[i] == parameter)
                return true;
    return false;
}

static void put_parameters(Script *script, const Plan *plan) {
    const char *lead = "-- Parameters. Names of tables and files, and views, have these values "
                       "written into them.\n";
    EACH(each, script->pipeline->workshop.parameters) {
        const Parameter *parameter = *each;
        if (!is_used(plan, parameter))
            continue;
        buffer_printf(&script->out, "%sDECLARE OR REPLACE VARIABLE %s %s DEFAULT ", lead,
                      quote_name(script->arena, parameter->name),
                      type_sql(script->arena, parameter->type));
        put_assigned(&script->out, parameter->type, parameter->value);
        buffer_add(&script->out, ";\n");
        lead = "";
    }
    buffer_add(&script->out, *lead ? "" : "\n");
}

static void put_opening(Script *script, const Plan *plan) {
    put_comment(script, script->pipeline->name);
    buffer_add(&script->out,
               "-- Written by Lapidary for Databricks SQL. Run it from the top, in one session.\n\n"
               "SET TIME ZONE 'UTC';\n"
               "SET ANSI_MODE = true;\n\n");
    put_parameters(script, plan);
    buffer_add(&script->out,
               "-- A check sets this variable, and raises an error instead when it fails.\n"
               "DECLARE OR REPLACE VARIABLE guard STRING;\n"
               "SET VAR guard = assert_true(typeof(1 + '1') = 'bigint', 'This script needs ANSI "
               "mode.');\n\n");
    if (is_used(plan, script->pipeline->workshop.run_id))
        buffer_add(&script->out,
                   "DECLARE OR REPLACE VARIABLE run_id STRING;\nSET VAR run_id = uuid();\n\n");
}

static void put_seed(Script *script, const TableInfo *seed, Warehouse *warehouse) {
    ensure_schema(script, seed->path);
    put_create_table(&script->out, "CREATE OR REPLACE TABLE", seed->path, seed->columns);
    if (!warehouse) {
        buffer_add(&script->out, "-- The export inserts the seed's rows here.\n\n");
        return;
    }
    const Stored *stored = warehouse_require(warehouse, seed, script->error);
    Table *rows = stored ? warehouse_load(warehouse, stored, script->error) : NULL;
    if (rows)
        put_insert_values(&script->out, seed->path, rows);
    table_release(rows);
}

static void put_seeds(Script *script, const Plan *plan, Warehouse *warehouse) {
    NameList done = {0};
    EACH(node, plan->nodes) {
        const TableInfo *table = (*node)->table;
        if (!table || !table->is_seed || (*node)->external || name_index(done, table->name) >= 0)
            continue;
        if (!done.count)
            put_heading(script, "Seeds");
        PUSH(script->arena, done, table->name);
        put_seed(script, table, warehouse);
    }
}

// A temporary view is read afresh by each statement that uses it, just as a table is.
static void put_externals(Script *script, const Plan *plan) {
    EACH(each, plan->nodes) {
        const External *external = (*each)->external;
        if (!external)
            continue;
        const char *name = (*each)->source.path.at[0];
        put_comment(script, (*each)->owner->label);
        if (external->path) {
            put_file_view(&script->out, name, (*each)->source.columns, external->format,
                          external->path);
            continue;
        }
        int length = (int)strlen(external->sql);
        while (length && strchr("; \t\r\n", external->sql[length - 1]))
            length--;
        buffer_printf(&script->out, "CREATE OR REPLACE TEMPORARY VIEW %s AS\n%.*s%s;\n\n",
                      quote_name(script->arena, name), length, external->sql,
                      strstr(external->sql, "--") ? "\n" : "");
    }
}

static Script script_new(Arena *arena, const Pipeline *pipeline, Error *error) {
    return (Script){arena, {.arena = arena}, error, pipeline, {.arena = arena}, {.arena = arena}};
}

const char *export_script(const Plan *plan, Warehouse *warehouse, Error *error) {
    Script script = script_new(error->arena, plan->pipeline, error);
    put_opening(&script, plan);
    put_seeds(&script, plan, warehouse);
    put_externals(&script, plan);
    EACH(step, plan->steps) {
        if (step == plan->steps.at || step->phase != step[-1].phase)
            put_heading(&script, arena_printf(script.arena, "Phase %d", step->phase));
        put_step(&script, step);
    }
    if (script.kept.entries.count)
        put_heading(&script, "Tidying up");
    EACH(entry, script.kept.entries)
        buffer_printf(&script.out, "DROP TABLE IF EXISTS %s;\n\n",
                      quote_path(script.arena, *(NameList *)entry->value));
    script.out.length--;
    return failed(error) ? NULL : buffer_text(&script.out);
}

const char *export_node(Arena *arena, Node *node, size_t *own_start, size_t *own_end) {
    Script script = script_new(arena, gem_of(node)->pipeline, &(Error){.arena = arena});
    put_select(&script, node);
    const char *sql = buffer_text(&script.out);
    // The node's CTE is the last, and only the lines that open and close one start at the margin.
    const char *name = quote_name(arena, node->source.path.at[0]);
    const char *start = strstr(sql, arena_printf(arena, "\n%s AS (\n", name));
    const char *end = strstr(start ? start : sql, "\n)");
    *own_start = start ? (size_t)(start + 1 - sql) : 0;
    *own_end = end ? (size_t)(end + 1 - sql) : 0;
    return sql;
}
