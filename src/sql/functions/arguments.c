#include "sql/functions/arguments.h"

#include "sql/coerce.h"

const char *literal_argument(Checker *checker, const Expr *call, int index) {
    const Expr *arg = call->args.at[index], *written = expr_as_written(arg);
    const char *text = constant_string(arg->expansion ? arg->expansion : arg);
    if (text)
        return text;
    bool is_valid = written->type->kind == TYPE_STRING && is_constant(checker, arg);
    check_fail(checker, is_valid ? UNSUPPORTED : "DATATYPE_MISMATCH", arg->span,
               "%s needs plain text in quotes here.", call->name);
    return NULL;
}

static bool goes_with(const Type *a, const Type *b, bool widens_decimals) {
    if (a->kind == TYPE_NULL || b->kind == TYPE_NULL || type_equal(a, b))
        return true;
    if (a->kind == TYPE_DECIMAL || b->kind == TYPE_DECIMAL)
        return is_numeric(a) && is_numeric(b) &&
               (widens_decimals || (is_integral(a) && is_lossless(a, b)) ||
                (is_integral(b) && is_lossless(b, a)));
    if (!is_nested(a) || a->kind != b->kind || a->fields.count != b->fields.count)
        return a->kind != TYPE_STRING && b->kind != TYPE_STRING;
    for (int i = 0; i < a->fields.count; i++)
        if (!goes_with(a->fields.at[i].type, b->fields.at[i].type, widens_decimals))
            return false;
    return !a->element || goes_with(a->element, b->element, widens_decimals);
}

const Type *item_match(Checker *checker, const Expr *call, const Type *item, const Type *other,
                       bool widens_decimals) {
    Arena *arena = checker->arena;
    const Type *common = common_type(arena, item, other);
    if (!common || !goes_with(item, other, widens_decimals))
        return reject_call(checker, call, "%s can't mix %s with %s. Cast one of them.", call->name,
                           type_sql(arena, item), type_sql(arena, other));
    bool stays_float = (item->kind == TYPE_FLOAT && is_integral(other)) ||
                       (other->kind == TYPE_FLOAT && is_integral(item));
    return stays_float ? type_of(TYPE_FLOAT) : common;
}

const char *own_name(const Expr *arg) {
    arg = expr_as_written(arg);
    if (arg->alias)
        return arg->alias;
    if (arg->kind == EXPR_COLUMN && !arg->column->is_inline)
        return arg->column->name;
    if (expr_is_call(arg, "[]"))
        return constant_string(arg->args.at[1]);
    return arg->kind == EXPR_FIELD ? arg->name : NULL;
}

void cast_argument_to(Checker *checker, Expr *call, int index, const Type *type) {
    call->args.at[index] = coerce(checker, call->args.at[index], type);
}

bool require_written_as(Checker *checker, const Expr *call, int index, TypeKind lowest,
                        TypeKind highest) {
    const Expr *arg = expr_as_written(call->args.at[index]);
    TypeKind kind = arg->type->kind;
    if (kind == TYPE_NULL || (kind >= lowest && kind <= highest))
        return true;
    reject_call(checker, arg, "%s needs %s here, not %s. Cast it.", call->name,
                type_sql(checker->arena, type_of(highest)), type_sql(checker->arena, arg->type));
    return false;
}

bool require_typed(Checker *checker, const Expr *call, int index) {
    if (expr_as_written(call->args.at[index])->type->kind != TYPE_NULL)
        return true;
    reject_call(checker, call, "%s can't take a bare NULL here. Cast it to a type.", call->name);
    return false;
}

const Type *resolve_collections(Checker *checker, Expr *call) {
    for (int i = 0; i < call->args.count; i++)
        if (call->args.at[i]->kind != EXPR_LAMBDA && call->args.at[i]->type->element)
            require_typed(checker, call, i);
    return call->type;
}
