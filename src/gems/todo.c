// ToDo: holds the place of work still to come, so that the gems after it can be built already.
#include "gems/build.h"

static void build_todo(Build *build, Settings settings) {
    Arena *arena = build->arena;
    const char *note = get_trimmed(settings, "note");
    build->unfinished = arena_printf(arena, "%s is still to do%s%s", build->label,
                                     note ? ": " : ".", note ? note : "");
    build_warn(settings, NULL, "TO_DO", "%s", build->unfinished);
    FieldList columns =
        get_trimmed(settings, "columns")
            ? parse_schema(arena, setting_span(settings, "columns").origin, &build->error)
            : input_columns(build, 0);
    if (!columns.count)
        build_fail(settings, "columns", "MISSING_SETTING",
                   "Type the columns that this step will give, or wire an input.");
    SelectList items = {0};
    EACH(column, columns)
        PUSH(arena, items,
             select_item(arena,
                         expr_cast(arena, expr_literal(arena, type_of(TYPE_NULL), NULL_VALUE),
                                   column->type),
                         column->name));
    build_output(
        build, 0,
        build_query(build, "SELECT {columns} WHERE FALSE", HOLES({"columns", .items = items})));
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return get_text(settings, "note");
}

const GemType todo_gem = {
    .name = "ToDo",
    .category = "Custom",
    .icon = "list-todo",
    .help = "Holds the place of a step still to be built. It has columns but no rows, and stops a "
            "run or an export.",
    .most_inputs = MOST_INPUTS,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"note", "What is left to do", SETTING_TEXT},
            {"columns", "Columns that it will give", SETTING_TEXT,
             "Without any, it has those of its first input.", "id INT, score DECIMAL(5,2)"},
            {0},
        },
    .build = build_todo,
    .summarize = summarize,
};
