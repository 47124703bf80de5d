// JSONParse: reads JSON text into a struct or an array of a stored shape.
#include "gems/compose.h"
#include "sql/json_schema.h"

enum { ROWS_INSPECTED = 10000 };

static void build_json_parse(Build *build, Settings settings) {
    Expr *column = require_text_column(settings, "column", "the JSON");
    const char *typed = get_trimmed(settings, "shape");
    if (!typed)
        build_fail(
            settings, "shape", "MISSING_SETTING",
            "Take the shape that the rows suggest, or give one such as id INT, name STRING.");
    if (build_failed(build))
        return;
    Expr *shape = expr_string(build->arena, typed);
    shape->span = setting_span(settings, "shape");
    Expr *parsed = FORMULA(build,
                           is_chosen(settings, "unfit", "stop")
                               ? "from_json({1}, {2}, map('mode', 'FAILFAST'))"
                               : "from_json({1}, {2})",
                           column, shape);
    output_with_one(build, parsed,
                    get_trimmed(settings, "name") ? get_new_name(settings, "name", NULL)
                                                  : column_name(column));
}

// What the documents have in common is the type of an item in an array of them all.
static const char *common_shape(Arena *arena, NameList documents, int *unread) {
    JsonNode all = {.kind = JSON_ARRAY};
    EACH(text, documents) {
        JsonNode *node = NEW(arena, JsonNode);
        JsonReading reading = json_tree_read(arena, bytes_of(*text), true, node);
        if (reading != JSON_READ || (node->kind != JSON_OBJECT && node->kind != JSON_ARRAY)) {
            *unread += reading != JSON_EMPTY;
            continue;
        }
        node->next = all.first;
        all.first = node;
        all.count++;
    }
    const char *type = json_schema(arena, &all);
    if (!type || !(starts_with(type, "ARRAY<STRUCT<") || starts_with(type, "ARRAY<ARRAY<")))
        return NULL;
    return arena_strndup(arena, type + strlen("ARRAY<"), strlen(type) - strlen("ARRAY<>"));
}

static void probe(Build *build, Settings settings, const Prober *prober) {
    Arena *arena = build->arena;
    Expr *column = get_column(settings, "column");
    if (!column || column_type(build, column)->kind != TYPE_STRING)
        return;
    NameList documents = prober->values(
        build,
        build_query(build, "SELECT {x} FROM {in} WHERE {x} <> ''", HOLES({"x", .expr = column})),
        ROWS_INSPECTED);
    int unread = 0;
    const char *shape = common_shape(arena, documents, &unread);
    if (unread)
        build_warn(settings, "column", "NOT_JSON",
                   "No JSON object or array was found in %s of the %s values looked at.",
                   count_text(arena, unread), count_text(arena, documents.count));
    if (shape && !get_trimmed(settings, "shape"))
        build_offer(settings, "shape",
                    arena_printf(arena, "%s values suggest %s.",
                                 count_text(arena, documents.count - unread),
                                 text_excerpt(arena, bytes_of(shape))),
                    "Use this shape", cJSON_CreateString(shape));
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return get_text(settings, "column");
}

const GemType json_parse_gem = {
    .name = "JSONParse",
    .category = "Parse",
    .icon = "braces",
    .help = "Reads JSON text into a struct or an array, which FlattenSchema can then spread out.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"column", "Column", SETTING_COLUMN},
            {"shape", "Shape", SETTING_TEXT,
             "Leave it empty to have one suggested from the rows. Names must match in case.",
             "id INT, tags ARRAY<STRING>"},
            {"unfit", "Text that doesn't fit", SETTING_CHOICE,
             .choices =
                 (const Choice[]){{"stop", "Is an error"}, {"null", "Gives NULL fields"}, {0}}},
            {"name", "New column", SETTING_TEXT, .placeholder = "None: replace the text"},
            {0},
        },
    .build = build_json_parse,
    .summarize = summarize,
    .probe = probe,
};
