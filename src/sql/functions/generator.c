// Functions that make rows.
#include "base/text.h"
#include "sql/functions/arguments.h"

static const Type *rows_of(Checker *checker, FieldList fields) {
    return type_array(checker->arena, type_struct(checker->arena, fields));
}

static const Type *resolve_explode(Checker *checker, Expr *call) {
    const Type *type = call->args.at[0]->type;
    FieldList fields = {0};
    require_typed(checker, call, 0);
    if (starts_with(call->function->name, "pos"))
        PUSH(checker->arena, fields, (Field){"pos", type_of(TYPE_INT)});
    if (type->kind == TYPE_MAP)
        EACH(field, type->element->fields)
            PUSH(checker->arena, fields, *field);
    else
        PUSH(checker->arena, fields, (Field){"col", type->element});
    return rows_of(checker, fields);
}

static const Type *resolve_inline(Checker *checker, Expr *call) {
    if (!call->type->element->fields.count)
        return reject_call(checker, call, "%s needs an array of structs.", call->name);
    return call->type;
}

static const Type *resolve_stack(Checker *checker, Expr *call) {
    int64_t height;
    if (!constant_integer(call->args.at[0], &height)) {
        check_fail(checker, UNSUPPORTED, call->span, "stack needs a plain number of rows first.");
        return NULL;
    }
    if (height < 1 || call->args.at[0]->is_implicit)
        return reject_call(checker, call->args.at[0], "The number of rows must be a positive INT.");
    int width = (int)((call->args.count - 2) / height) + 1;
    FieldList fields = {0};
    for (int column = 0; column < width; column++) {
        const Type *type = type_of(TYPE_NULL);
        for (int i = column + 1; i < call->args.count; i += width) {
            const Expr *arg = call->args.at[i];
            if (type->kind == TYPE_NULL)
                type = arg->type;
            bool is_bare_null = arg->kind == EXPR_LITERAL && arg->type->kind == TYPE_NULL;
            if (!is_bare_null && !type_equal(type, arg->type))
                return reject_call(checker, arg, "This is %s in a column of %s. Cast it.",
                                   type_sql(checker->arena, arg->type),
                                   type_sql(checker->arena, type));
        }
        PUSH(checker->arena, fields, (Field){arena_printf(checker->arena, "col%d", column), type});
    }
    return rows_of(checker, fields);
}

static const Type *resolve_json_tuple(Checker *checker, Expr *call) {
    FieldList fields = {0};
    EACH(arg, call->args)
        if (expr_as_written(*arg)->type->kind != TYPE_STRING)
            return reject_call(checker, *arg, "json_tuple takes only strings.");
    for (int i = 1; i < call->args.count; i++)
        PUSH(checker->arena, fields,
             (Field){arena_printf(checker->arena, "c%d", i - 1), type_of(TYPE_STRING)});
    return rows_of(checker, fields);
}

static const Type *resolve_range(Checker *checker, Expr *call) {
    FieldList fields = {0};
    EACH(arg, call->args)
        if (expr_as_written(*arg)->type->kind == TYPE_NULL)
            check_fail(checker, "UNEXPECTED_INPUT_TYPE", (*arg)->span, "range can't take NULL.");
    PUSH(checker->arena, fields, (Field){"id", type_of(TYPE_BIGINT)});
    return rows_of(checker, fields);
}

#define GENERATOR(name, signature, help, example, resolver) \
    { name, signature, help, example, .kind = FUNCTION_GENERATOR, .resolve = resolver }
#define COLLECTION "array<any> -> ? | map<any,any> -> ?"
#define OUTER(name) "As " name ", but an empty or NULL input gives one row of NULLs."

static const Function rows[] = {
    GENERATOR("explode", COLLECTION, "A row for each item of an array or entry of a map.",
              "explode(array(1, 2))", resolve_explode),
    GENERATOR("explode_outer", COLLECTION, OUTER("explode"), "explode_outer(array())",
              resolve_explode),
    GENERATOR("posexplode", COLLECTION, "A row for each item or entry, with its position from 0.",
              "posexplode(array('a', 'b'))", resolve_explode),
    GENERATOR("posexplode_outer", COLLECTION, OUTER("posexplode"), "posexplode_outer(array())",
              resolve_explode),
    GENERATOR("inline", "array<struct> -> same",
              "A row for each struct in an array, with a column for each field.",
              "inline(array(struct(1, 'a'), struct(2, 'b')))", resolve_inline),
    GENERATOR("inline_outer", "array<struct> -> same", OUTER("inline"),
              "inline_outer(array(struct(1, 'a')))", resolve_inline),
    GENERATOR("stack", "const int, any, any... -> ?", "Deals the values into so many rows.",
              "stack(2, 'a', 1, 'b', 2)", resolve_stack),
    GENERATOR("json_tuple", "string, string, string... -> ?",
              "One row with the named members of a JSON object, as text.",
              "json_tuple('{\"a\": 1, \"b\": \"x\"}', 'a', 'b')", resolve_json_tuple),
    GENERATOR("range", "const bigint, const bigint?, const bigint?, const int? -> ?",
              "In FROM: the numbers from 0, or a start, up to but not including an end, by a step.",
              "range(1, 7, 2)", resolve_range),
};

FUNCTION_GROUP(generator_functions, "Generator", rows);
