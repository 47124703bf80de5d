// Lowering operators that leave an operand unevaluated. SQLite's own evaluate both sides, so a side
// that may fail goes behind a CASE.
#include "base/text.h"
#include "engine/lower/lower.h"
#include "sql/function.h"

enum { LONGEST_RUN = 32 };

Held hold(Lowering *lowering, const Type *type, const char *text) {
    bool is_column_or_number = !text[strspn(text, "c?0123456789()-")];
    if (is_column_or_number)
        return (Held){text, text};
    Site *site;
    const char *name = storage_site(lowering, SITE_HOLD, type, 0, &site);
    return (Held){arena_printf(lowering->arena, "%s(%s)", name, text),
                  arena_printf(lowering->arena, "%s()", name)};
}

const char *join_balanced(Lowering *lowering, NameList texts, const char *word) {
    if (texts.count <= LONGEST_RUN)
        return names_join(lowering->arena, texts, word);
    int half = texts.count / 2;
    return arena_printf(
        lowering->arena, "(%s)%s(%s)", join_balanced(lowering, (NameList){texts.at, half, 0}, word),
        word, join_balanced(lowering, (NameList){texts.at + half, texts.count - half, 0}, word));
}

static Sql lower_logic(Lowering *lowering, const Expr *call, bool negated) {
    Arena *arena = lowering->arena;
    bool is_and = expr_is_call(call, "and");
    NameList texts = {0};
    int last_risky = 0;
    for (int i = 0; i < call->args.count; i++) {
        int risks = lowering->risks;
        PUSH(arena, texts, lower_truth(lowering, call->args.at[i], negated).text);
        last_risky = lowering->risks > risks ? i : last_risky;
    }
    Buffer tests = {.arena = arena};
    for (int i = 0; i < last_risky; i++) {
        Held operand = hold(lowering, call->type, texts.at[i]);
        buffer_printf(&tests, " WHEN %s IS %d THEN %d", operand.first, !is_and, !is_and);
        texts.at[i] = operand.again;
    }
    const char *all = join_balanced(lowering, texts, is_and ? " AND " : " OR ");
    return (Sql){last_risky ? arena_printf(arena, "CASE%s ELSE %s END", buffer_text(&tests), all)
                            : arena_printf(arena, "(%s)", all)};
}

static bool is_in_query_against_false(const Expr *expr) {
    if (!expr_is_call(expr, "=") || expr->args.at[0]->kind != EXPR_IN_QUERY)
        return false;
    const Expr *right = expr->args.at[1];
    return right->kind == EXPR_LITERAL && !right->value.is_null && !right->value.integer;
}

// Databricks pushes NOT down to IN (subquery), and then makes a join of it. So neither IN nor
// NOT IN is ever NULL there: each is false unless it is true.
Sql lower_truth(Lowering *lowering, const Expr *expr, bool negated) {
    Arena *arena = lowering->arena;
    if (expr_is_call(expr, "and") || expr_is_call(expr, "or"))
        return lower_logic(lowering, expr, negated);
    if (expr_is_call(expr, "not") || is_in_query_against_false(expr))
        return (Sql){arena_printf(arena, "(NOT %s)",
                                  lower_truth(lowering, expr->args.at[0], !negated).text)};
    if (expr->kind == EXPR_IN_QUERY)
        return (Sql){
            arena_printf(arena, "coalesce(%s,%d)", lower_subquery(lowering, expr).text, negated)};
    return lower_expression(lowering, expr);
}

// When an operator's first operand is NULL, Databricks doesn't compute the others. A division
// starts with its divisor, and its try_ form stops there at zero too.
const char *spare_operands(Lowering *lowering, const Expr *call, NameList operands,
                           const bool *risky) {
    static const char *const divisions[] = {"/", "%", "div", "pmod", "try_divide", "try_mod"};
    static const char *const others[] = {"try_add", "try_subtract", "try_multiply"};
    if (!call->function || call->args.count < 2 || expr_is_call(call, "<=>"))
        return NULL;
    const char *name = call->function->name;
    int first = name_index((NameList){(const char **)divisions, COUNT(divisions), 0}, name) >= 0;
    bool is_operator = first || call->function->symbol ||
                       name_index((NameList){(const char **)others, COUNT(others), 0}, name) >= 0;
    bool has_risk = false;
    for (int i = 0; i < call->args.count; i++)
        has_risk |= i != first && risky[i];
    const Expr *tested = expr_as_written(call->args.at[first]);
    bool stops_at_zero = first && starts_with(name, "try_");
    if (!is_operator || !has_risk ||
        (tested->kind == EXPR_LITERAL && !tested->value.is_null && !stops_at_zero))
        return NULL;
    const Type *type = call->args.at[first]->type;
    Held operand = hold(lowering, type, operands.at[first]);
    operands.at[first] = operand.again;
    if (stops_at_zero)
        return arena_printf(
            lowering->arena, "CASE WHEN %s <> %s THEN ", operand.first,
            lower_expression(lowering, expr_literal(lowering->arena, type, decimal_value(0))).text);
    return arena_printf(lowering->arena, "CASE WHEN %s IS NOT NULL THEN ", operand.first);
}
