// Table: reads a table or a seed. With its input wired it writes the table, and then passes it on.
#include "gems/build.h"
#include "sql/quote.h"

// The input, with the run's id in place of any column of that name.
static Query *rows_to_write(Build *build, Settings settings) {
    Arena *arena = build->arena;
    Query *query = build_query(build, "SELECT * FROM {in}", NULL);
    if (!get_flag(settings, "stamp") || build_failed(build))
        return query;
    const char *name = get_trimmed(settings, "stamp_column");
    if (!name) {
        build_fail(settings, "stamp_column", "MISSING_SETTING",
                   "Name the column for the run's id.");
        return query;
    }
    if (name_index(get_names(settings, "keys"), name) >= 0)
        build_fail(settings, "keys", "INVALID_SETTING",
                   "%s is new on every run, so it can't be a key.", name);
    if (field_index(input_columns(build, 0), name) >= 0)
        PUSH(arena, query->items.at[0].expr->args, expr_name(arena, NULL, name));
    Expr *run_id = expr_new(arena, EXPR_PARAMETER, setting_span(settings, "stamp_column"));
    run_id->name = build->workshop->run_id->name;
    PUSH(arena, query->items, select_item(arena, run_id, name));
    return query;
}

static void check_columns(Settings settings, const Write *write) {
    Arena *arena = settings.build->arena;
    FieldList columns = write->rows->source.columns;
    const char *difference = columns_difference(arena, columns, write->columns, false);
    if (difference)
        build_fail(settings, "table", "COLUMNS_DIFFER", "These rows don't fit %s: %s.",
                   write->table->name, difference);
    EACH(column, write->columns) {
        const Type *type = column->type;
        if (type_contains(type, TYPE_NULL) || type_contains(type, TYPE_YEAR_MONTH) ||
            type_contains(type, TYPE_DAY_TIME) || type_contains(type, TYPE_CALENDAR_INTERVAL))
            build_fail(settings, NULL, "UNSTORABLE_TYPE",
                       "A table can't hold %s, which is %s. Cast it to another type first.",
                       quote_name(arena, column->name), type_sql(arena, type));
    }
}

static void require_unique_keys(Build *build, Settings settings, Write *write) {
    ExprList keys = get_columns(settings, "keys");
    if (!keys.count)
        build_fail(settings, "keys", "MISSING_SETTING", "Choose the columns that identify a row.");
    EACH(key, keys)
        PUSH(build->arena, write->keys, (*key)->path.at[0]);
    build_assert_unique(
        build, write->rows, keys, NULL,
        arena_printf(build->arena,
                     "%s can't be written, because some incoming rows share their key (%s)",
                     write->table->name, names_join(build->arena, write->keys, ", ")));
}

static void build_target(Build *build, Settings settings, const TableInfo *table) {
    if (table->is_seed)
        build_fail(settings, "table", "INVALID_SETTING",
                   "%s is a seed, which can only be read. Name another table to write.",
                   table->name);
    Write *write = build->write = NEW(build->arena, Write);
    write->table = table;
    write->mode = is_chosen(settings, "mode", "upsert")   ? WRITE_UPSERT
                  : is_chosen(settings, "mode", "append") ? WRITE_APPEND
                  : is_chosen(settings, "mode", "view")   ? WRITE_VIEW
                                                          : WRITE_OVERWRITE;
    write->creates = write->mode == WRITE_VIEW || get_flag(settings, "create");
    write->rows = build_step(build, NULL, rows_to_write(build, settings));
    write->columns = table->columns.count && write->mode != WRITE_VIEW
                         ? table->columns
                         : write->rows->source.columns;
    check_columns(settings, write);
    if (write->mode == WRITE_UPSERT)
        require_unique_keys(build, settings, write);
    Node *written = build_stored(build, table, write->columns);
    written->after = write;
    build->outputs[0] = build_step(build, "written", select_columns(build, written));
}

// The query names tables that we may know nothing of, so it is only parsed, not checked.
static void build_source(Build *build, Settings settings, const TableInfo *table) {
    const Node *stored =
        get_query(settings, "query")
            ? build_external(build, table, (External){.sql = get_trimmed(settings, "query")})
            : build_stored(build, table, build_table_columns(build, table));
    build_output(build, 0, select_columns(build, stored));
}

static void build_table(Build *build, Settings settings) {
    const TableInfo *table = get_table(settings, "table", &build->error);
    bool writes = build->inputs.count && build->inputs.at[0].node;
    if (!table)
        build_fail(settings, "table", "MISSING_SETTING",
                   writes ? "Name the table to write." : "Choose a table to read.");
    else if (writes)
        build_target(build, settings, table);
    else
        build_source(build, settings, table);
}

static const char *summarize(Arena *arena, Settings settings) {
    const TableInfo *table = get_table(settings, "table", &(Error){.arena = arena});
    const char *mode = get_text(settings, "mode");
    return !table ? "" : *mode ? arena_printf(arena, "%s %s", mode, table->name) : table->name;
}

#define FOR_TABLES .when = "mode", .is = "overwrite append upsert"

const GemType table_gem = {
    .name = "Table",
    .category = "Source/Target",
    .icon = "table",
    .help = "Reads a table or a seed. Wire its input to write the table instead.",
    .most_inputs = 1,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"table", "Table", SETTING_TABLE,
             "Pick one, or type a new name. {name} stands for a parameter.",
             "catalog.schema.table"},
            {"mode", "Write mode", SETTING_CHOICE, "Each write is all or nothing.",
             .needs_input = true,
             .choices = (const Choice[]){{"overwrite", "Overwrite"},
                                         {"append", "Append"},
                                         {"upsert", "Upsert"},
                                         {"view", "View"},
                                         {0}}},
            {"keys", "Business keys", SETTING_COLUMNS,
             "Rows that match on these are updated, and the others inserted. NULLs match each "
             "other.",
             .when = "mode", .is = "upsert"},
            {"create", "Create the table if it is missing", SETTING_BOOLEAN, .initial = "true",
             FOR_TABLES},
            {"stamp", "Stamp each row with the run's id", SETTING_BOOLEAN, FOR_TABLES},
            {"stamp_column", "Run id column", SETTING_TEXT, .initial = "run_id", .when = "stamp",
             .is = "true"},
            {"query", "Read this query instead", SETTING_QUERY,
             "Optional. The warehouse runs it as typed, and the table above only holds its columns "
             "and its sample.",
             .needs_no_input = true},
            {0},
        },
    .build = build_table,
    .summarize = summarize,
};
