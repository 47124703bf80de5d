// FlattenSchema: turns arrays and maps into rows, and the fields of structs into columns.
#include "gems/compose.h"
#include "sql/quote.h"

static const char *position_name(const Build *build, const Expr *column) {
    return arena_printf(build->arena, "%s_position", input_spelling(build, column));
}

// A query in which the column holds one item of its array, or one entry of its map.
static Query *select_items(Settings settings, const Node *rows, Expr *column) {
    Build *build = settings.build;
    Arena *arena = build->arena;
    bool numbered = get_flag(settings, "position");
    const char *generator = arena_printf(arena, "%sexplode%s", numbered ? "pos" : "",
                                         get_flag(settings, "keep_empty") ? "_outer" : "");
    Expr *array = column_type(build, column)->kind == TYPE_MAP
                      ? FORMULA(build, "map_entries({1})", column)
                      : column;
    SelectItem item = {expr_call(arena, generator, array, NULL)};
    if (numbered)
        PUSH(arena, item.aliases, fresh_name(settings, "position", position_name(build, column)));
    PUSH(arena, item.aliases, column_name(column));
    return select_with(build, rows, (SelectList){&item, 1, 0});
}

static void add_fields(Settings settings, SelectList *items, Expr *value, Field field) {
    Arena *arena = settings.build->arena;
    if (field.type->kind != TYPE_STRUCT || !field.type->fields.count) {
        PUSH(arena, *items, select_item(arena, value, field.name));
        return;
    }
    EACH(part, field.type->fields) {
        Expr *inner = expr_new(arena, EXPR_FIELD, setting_span(settings, NULL));
        inner->name = part->name;
        PUSH(arena, inner->args, value);
        const char *name = get_flag(settings, "prefix")
                               ? arena_printf(arena, "%s_%s", field.name, part->name)
                               : part->name;
        add_fields(settings, items, inner, (Field){name, part->type});
    }
}

static Query *select_fields(Settings settings, const Node *rows, NameList positions) {
    Build *build = settings.build;
    Arena *arena = build->arena;
    NameList chosen = get_names(settings, "columns");
    FieldList columns = visible_columns(arena, rows);
    SelectList items = {0};
    EACH(column, columns) {
        Expr *value = expr_name(arena, NULL, column->name);
        if (name_index(positions, column->name) >= 0)
            value = FORMULA(build, "{1} + 1", value);
        if (name_index(chosen, column->name) >= 0)
            add_fields(settings, &items, value, *column);
        else
            PUSH(arena, items, select_item(arena, value, column->name));
    }
    return build_query(
        build, "SELECT {items} FROM {rows}",
        HOLES({"items", .items = items}, {"rows", .relation = node_relation(rows, NULL)}));
}

static void build_flatten_schema(Build *build, Settings settings) {
    Arena *arena = build->arena;
    ExprList columns = get_columns(settings, "columns");
    const Node *rows = build->inputs.at[0].node;
    NameList positions = {0};
    Query *pending = NULL;
    bool has_fields = false;
    EACH(column, columns) {
        const Type *type = column_type(build, *column);
        if (!type->element && type->kind != TYPE_STRUCT)
            build_fail(
                settings, "columns", "INVALID_SETTING",
                "%s is %s, so it has nothing to flatten. Read JSON text with JSONParse first.",
                quote_name(arena, column_name(*column)), type_sql(arena, type));
        has_fields |= (type->element ? type->element : type)->kind == TYPE_STRUCT;
        if (!type->element)
            continue;
        rows = pending ? build_step(build, "rows", pending) : rows;
        pending = select_items(settings, rows, *column);
        if (get_flag(settings, "position"))
            PUSH(arena, positions, position_name(build, *column));
    }
    if (has_fields || positions.count)
        pending =
            select_fields(settings, pending ? build_step(build, "rows", pending) : rows, positions);
    build_output(build, 0, pending ? pending : select_with(build, rows, (SelectList){0}));
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return summarize_names(settings, "columns");
}

const GemType flatten_schema_gem = {
    .name = "FlattenSchema",
    .category = "Prepare",
    .icon = "list-tree",
    .help = "Turns arrays and maps into rows, and the fields of structs into columns.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"columns", "Columns", SETTING_COLUMNS,
             "Two arrays give every combination. An array inside one of these needs a second "
             "FlattenSchema."},
            {"keep_empty", "Keep a row whose array is empty or NULL", SETTING_BOOLEAN,
             .initial = "true"},
            {"position", "Add each item's position", SETTING_BOOLEAN, "Counted from 1."},
            {"prefix", "Start a field's name with its struct's", SETTING_BOOLEAN,
             "address_city rather than city.", .initial = "true"},
            {0},
        },
    .build = build_flatten_schema,
    .summarize = summarize,
};
