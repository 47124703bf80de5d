// Functions that make rows.
#include "sql/check/checker.h"

static const Type *resolve_explode(Checker *checker, Expr *call) {
    const Type *type = call->args.at[0]->type;
    FieldList fields = {0};
    if (type->kind == TYPE_MAP)
        fields = type->element->fields;
    else
        PUSH(checker->arena, fields, (Field){.name = "col", .type = type->element});
    return type_array(checker->arena, type_struct(checker->arena, fields));
}

static const Function rows[] = {
    {"explode", "array<any> -> ? | map<any,any> -> ?",
     "A row for each item of an array or entry of a map.", "explode(array(1, 2))",
     .kind = FUNCTION_GENERATOR, .resolve = resolve_explode},
};

FUNCTION_GROUP(generator_functions, "Generator", rows);
