// Functions of JSON text.
#include "base/text.h"
#include "sql/functions/arguments.h"
#include "sql/json_schema.h"
#include "sql/parse.h"

static const Type *resolve_texts(Checker *checker, Expr *call) {
    for (int i = 0; i < call->args.count; i++)
        require_written_as(checker, call, i, TYPE_STRING, TYPE_STRING);
    return call->type;
}

static void check_options(Checker *checker, const Expr *call, int index) {
    if (index >= call->args.count)
        return;
    const Expr *options = expr_as_written(call->args.at[index]);
    if (!expr_is_call(options, "map") || !type_equal(options->type, call->args.at[index]->type))
        check_fail(checker, "INVALID_OPTIONS", options->span,
                   "Write the options as map('name', 'value'), all in quotes.");
}

static bool has_text_keys(const Type *type) {
    if (type->kind == TYPE_MAP && map_key_type(type)->kind != TYPE_STRING)
        return false;
    EACH(field, type->fields)
        if (!has_text_keys(field->type))
            return false;
    return !type->element || has_text_keys(type->element);
}

// Only a STRUCT's fields may have a colon before their type.
static bool has_outer_colon(const char *text) {
    bool is_quoted = false;
    for (int depth = 0; *text; text++) {
        is_quoted ^= *text == '`';
        depth += is_quoted ? 0 : (*text == '<') - (*text == '>');
        if (*text == ':' && !depth && !is_quoted)
            return true;
    }
    return false;
}

// One type, or a list of columns.
static const Type *read_schema(Checker *checker, const char *text, Span span) {
    Arena *arena = checker->arena;
    Error as_type = {.arena = arena}, as_columns = {.arena = arena};
    const Type *type = parse_type(arena, origin_of(arena, text), &as_type);
    if (!failed(&as_type))
        return type;
    FieldList columns = parse_schema(arena, origin_of(arena, text), &as_columns);
    if (has_outer_colon(text))
        fail(&as_columns, "PARSE_SYNTAX_ERROR", NO_SPAN,
             "Write columns as 'id INT', without a colon.");
    if (!failed(&as_columns))
        return type_struct(arena, columns);
    const Error *furthest = as_type.span.start > as_columns.span.start ? &as_type : &as_columns;
    // Spark also takes its own JSON form of a schema.
    check_fail(checker, strchr(text, '{') ? UNSUPPORTED : "PARSE_SYNTAX_ERROR", span,
               "This schema can't be read. %s", furthest->message);
    return NULL;
}

static const Type *resolve_from_json(Checker *checker, Expr *call) {
    require_written_as(checker, call, 0, TYPE_STRING, TYPE_STRING);
    check_options(checker, call, 2);
    const Expr *schema = call->args.at[1];
    if (!is_constant(checker, schema))
        check_fail(checker, "INVALID_SCHEMA", schema->span, "The schema can't vary by row.");
    const char *text = literal_argument(checker, call, 1);
    const Type *type = text ? read_schema(checker, text, schema->span) : NULL;
    if (!type)
        return NULL;
    if (type_contains(type, TYPE_OTHER))
        check_fail(checker, UNSUPPORTED, schema->span, "The preview can't read JSON as %s.",
                   type_sql(checker->arena, type));
    if (type->kind < TYPE_ARRAY || !has_text_keys(type))
        return reject_call(checker, schema,
                           "The schema must be columns, a STRUCT, an ARRAY or a MAP, and any map "
                           "in it needs STRING keys.");
    return type;
}

static const Type *resolve_to_json(Checker *checker, Expr *call) {
    const Type *type = call->args.at[0]->type;
    check_options(checker, call, 1);
    if (type_contains(type, TYPE_OTHER))
        check_fail(checker, UNSUPPORTED, call->span, "The preview can't write %s as JSON.",
                   type_sql(checker->arena, type));
    if (type->kind != TYPE_NULL && type->kind < TYPE_ARRAY)
        return reject_call(checker, call, "to_json needs a STRUCT, an ARRAY or a MAP, not %s.",
                           type_sql(checker->arena, type));
    return call->type;
}

static const Type *resolve_schema_of(Checker *checker, Expr *call) {
    const char *text = literal_argument(checker, call, 0);
    if (!text)
        return NULL;
    JsonNode sample;
    JsonReading reading = json_tree_read(checker->arena, bytes_of(text), true, &sample);
    if (reading == JSON_MALFORMED || reading == JSON_DAMAGED)
        return reject_call(checker, call->args.at[0], "This is not JSON.");
    const char *schema = reading == JSON_UNREADABLE ? NULL : json_schema(checker->arena, &sample);
    if (!schema || call->args.count > 1) {
        check_fail(checker, UNSUPPORTED, call->span, "The preview can't infer this schema.");
        return NULL;
    }
    call->expansion = expr_string(checker->arena, schema);
    return call->type;
}

#define OPTIONS "const map<string,string>?"

static const Function rows[] = {
    {"get_json_object", "string, string -> string",
     "The part of JSON text at a path such as $.a[0].b or $.a[*].b; NULL if there is none.",
     "get_json_object('{\"size\": {\"ml\": 330}}', '$.size.ml')", .resolve = resolve_texts},
    {"json_array_length", "string -> int", "How many items a JSON array has; NULL for other text.",
     "json_array_length('[1, [2, 3]]')", .resolve = resolve_texts},
    {"json_object_keys", "string -> array<string>",
     "The names in a JSON object; NULL for other text.", "json_object_keys('{\"a\": 1, \"b\": 2}')",
     .resolve = resolve_texts},
    {"from_json", "string, string, " OPTIONS " -> ?",
     "Reads JSON text by a schema. What doesn't fit becomes NULL.",
     "from_json('{\"id\": 7, \"tags\": [\"new\"]}', 'id INT, tags ARRAY<STRING>')",
     .resolve = resolve_from_json},
    {"to_json", "any, " OPTIONS " -> string",
     "Writes a struct, an array or a map as JSON. A struct's NULL fields are left out.",
     "to_json(named_struct('id', 7, 'price', 1.50))", .resolve = resolve_to_json},
    {"schema_of_json", "const string, " OPTIONS " -> string",
     "The schema of a sample of JSON, for from_json.",
     "schema_of_json('{\"id\": 7, \"tags\": [\"new\"]}')", .resolve = resolve_schema_of},
};

FUNCTION_GROUP(json_functions, "JSON", rows);
