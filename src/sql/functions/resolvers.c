#include "sql/functions/resolvers.h"

#include "sql/check/checker.h"

const Type *resolve_common(Checker *checker, Expr *call) {
    return unify(checker, call->args.at, call->args.count,
                 arena_printf(checker->arena, "The arguments of %s", call->name));
}

const Type *resolve_ordered(Checker *checker, Expr *call) {
    EACH(arg, call->args)
        require_ordered(checker, *arg);
    return call->type;
}

void narrow_integer_literals(Checker *checker, Expr *call) {
    for (int i = 0; i < 2; i++) {
        Expr **arg = &call->args.at[i];
        const Type *type = (*arg)->type;
        if ((*arg)->kind != EXPR_LITERAL || !is_integral(type) || type->kind == TYPE_TINYINT ||
            call->args.at[1 - i]->type->kind != TYPE_DECIMAL)
            continue;
        int digits = decimal_digits((*arg)->value.integer);
        *arg = coerce(checker, *arg, type_decimal(checker->arena, digits, 0));
    }
}
