#include "sql/rewrite/guard.h"

#include "base/text.h"
#include "sql/coerce.h"
#include "sql/function.h"

static bool varies(const Expr *expr) {
    return expr->kind == EXPR_COLUMN;
}

// Whether some values make this step fail. Overflow is left out: nobody filters to prevent it.
static bool is_fragile(Arena *arena, const Expr *expr) {
    if (expr->kind == EXPR_CAST) {
        const Type *from = expr->args.at[0]->type;
        bool narrows = !expr->is_implicit && is_numeric(from) && !is_floating(expr->type) &&
                       !is_lossless(from, expr->type);
        bool reads_text = from->kind == TYPE_STRING && form_of(expr->type) != FORM_BYTES;
        return !expr->is_try && expr->type->kind != TYPE_STRING && (reads_text || narrows) &&
               expr_has(arena, expr, varies);
    }
    if (expr->kind != EXPR_CALL || expr->function->kind != FUNCTION_SCALAR)
        return false;
    const char *name = expr->function->name;
    if (same_text(name, "/") || same_text(name, "%") || same_text(name, "div") ||
        same_text(name, "pmod")) {
        const Expr *divisor = expr_as_written(expr->args.at[1]);
        return !expr_is_call(divisor, "nullif") && !expr_is_call(divisor, "nullifzero") &&
               expr_has(arena, divisor, varies);
    }
    if (expr->expansion && expr->expansion->kind == EXPR_CAST)
        return is_fragile(arena, expr->expansion);
    bool has_tolerant_form = function_find(arena_printf(arena, "try_%s", name)) ||
                             same_text(name, "make_date") || same_text(name, "unix_timestamp") ||
                             same_text(name, "to_unix_timestamp") ||
                             (same_text(name, "[]") && expr->args.at[0]->type->kind == TYPE_ARRAY);
    return same_text(name, "raise_error") || same_text(name, "assert_true") ||
           (has_tolerant_form && expr_has(arena, expr, varies));
}

static bool may_fail(Guards *guards, const Expr *expr) {
    const Column *column = expr->column;
    if (column && column->is_inline) {
        // Aggregates and windows are computed in their place, and only their results move.
        const Expr *definition = column->definition;
        bool is_step = definition->function && definition->function->kind != FUNCTION_SCALAR;
        return !is_step && may_fail(guards, definition);
    }
    if (column)
        return guards->may_fail[column->id];
    EACH(arg, expr->args)
        if (may_fail(guards, *arg))
            return true;
    return is_fragile(guards->arena, expr);
}

// Notes which of the relation's columns may fail, and says whether it drops rows.
static bool study(Guards *guards, const Relation *relation) {
    if (!relation)
        return false;
    if (relation->kind == RELATION_JOIN) {
        bool left = study(guards, relation->left), right = study(guards, relation->right);
        return left || right || relation->join != JOIN_FULL;
    }
    const Query *query = relation->cte ? relation->cte->query : relation->query;
    const Hazards *hazards = query ? query_hazards(guards, query)
                             : relation->source
                                 ? guards->of_source(guards->context, relation->source)
                                 : NULL;
    for (int i = 0; hazards && hazards->may_fail && i < relation->columns.count; i++)
        guards->may_fail[relation->columns.at[i]->id] = hazards->may_fail[i];
    return hazards && hazards->drops_rows;
}

const Hazards *query_hazards(Guards *guards, const Query *query) {
    MapEntry *entry = map_entry(&guards->known, (Bytes){(const char *)&query, sizeof(void *)});
    if (entry->value)
        return entry->value;
    // It is entered before it is complete, because a recursive query reads itself.
    Hazards *hazards = entry->value = NEW(guards->arena, Hazards);
    EACH(cte, query->ctes)
        query_hazards(guards, (*cte)->query);
    bool drops = study(guards, query->from) || query->where || query->having || query->qualify ||
                 query->kind == QUERY_EXCEPT || query->kind == QUERY_INTERSECT;
    bool *failing = NEW_ARRAY(guards->arena, bool, query->columns.count);
    EACH(operand, query->operands) {
        const Hazards *part = query_hazards(guards, *operand);
        drops |= part->drops_rows;
        for (int i = 0; part->may_fail && i < query->columns.count; i++)
            failing[i] |= part->may_fail[i];
    }
    for (int i = 0; i < query->columns.count && query->kind == QUERY_SELECT; i++) {
        const Column *column = query->columns.at[i];
        failing[i] = guards->may_fail[column->id] = may_fail(guards, column->definition);
    }
    // Nothing moves below a LIMIT.
    *hazards = query->limit ? (Hazards){0} : (Hazards){drops, failing};
    return hazards;
}

// Whether it compares the two sides of a join, which needs it to find its matches.
static bool is_link(Arena *arena, const Expr *conjunct, const Relation *from) {
    if (!from || from->kind != RELATION_JOIN ||
        (!expr_is_call(conjunct, "=") && !expr_is_call(conjunct, "<=>")))
        return false;
    bool left = expr_uses_any(arena, conjunct, from->left->columns),
         right = expr_uses_any(arena, conjunct, from->right->columns);
    return left && right ? true : is_link(arena, conjunct, left ? from->left : from->right);
}

static bool has_query(const Expr *expr) {
    return expr->query != NULL;
}

bool needs_pin(Guards *guards, const Query *query, ExprList conjuncts, int index) {
    Arena *arena = guards->arena;
    const Expr *conjunct = conjuncts.at[index];
    bool is_guarded = study(guards, query->from);
    // A subquery becomes a join, after the rest of its clause.
    for (int i = 0; i < index && !is_guarded; i++)
        is_guarded = expr_has(arena, conjuncts.at[i], has_query);
    return is_guarded && may_fail(guards, conjunct) && !is_link(arena, conjunct, query->from) &&
           !expr_has(arena, conjunct, has_query) && !query->outer.count &&
           !expr_uses_any(arena, conjunct, query->aggregates);
}

static Expr *boolean_call(Arena *arena, const char *name, ExprList args) {
    Expr *call = expr_call(arena, name, NULL);
    call->function = function_find(name);
    call->type = type_of(TYPE_BOOLEAN);
    call->args = args;
    return call;
}

static Expr *all_of(Arena *arena, ExprList conjuncts) {
    return conjuncts.count == 1 ? conjuncts.at[0] : boolean_call(arena, "and", conjuncts);
}

Expr *guarded_join_condition(Guards *guards, const Relation *join) {
    Arena *arena = guards->arena;
    ExprList conjuncts = {0}, safe = {0}, fragile = {0}, branch = {0}, choice = {0};
    study(guards, join);
    expr_collect_conjuncts(arena, join->condition, &conjuncts);
    EACH(each, conjuncts) {
        Expr *conjunct = *each;
        bool is_behind_case =
            expr_is_call(conjunct, "coalesce") && conjunct->args.at[0]->kind == EXPR_CASE;
        bool is_one_sided = !expr_uses_any(arena, conjunct, join->left->columns) ||
                            !expr_uses_any(arena, conjunct, join->right->columns);
        if (is_one_sided && !is_behind_case && may_fail(guards, conjunct))
            PUSH(arena, fragile, conjunct);
        else
            PUSH(arena, safe, conjunct);
    }
    if (!fragile.count || !safe.count)
        return join->condition;
    // Without coalesce, Spark would turn the CASE back into AND.
    Expr *behind = expr_new(arena, EXPR_CASE, NO_SPAN);
    PUSH(arena, branch, all_of(arena, safe));
    PUSH(arena, branch, all_of(arena, fragile));
    behind->args = branch;
    PUSH(arena, choice, behind);
    PUSH(arena, choice, expr_literal(arena, type_of(TYPE_BOOLEAN), integer_value(false)));
    safe.capacity = 0;
    PUSH(arena, safe, boolean_call(arena, "coalesce", choice));
    return all_of(arena, safe);
}

const Expr *pinned_condition(const Expr *syntax) {
    const Expr *pin =
        expr_is_call(syntax, "or") && syntax->args.count == 2 ? syntax->args.at[1] : NULL;
    if (!pin || !expr_is_call(pin, "<") || !expr_is_call(pin->args.at[0], "spark_partition_id"))
        return NULL;
    const Expr *zero = pin->args.at[1];
    return zero->kind == EXPR_LITERAL && zero->type->kind == TYPE_INT && !zero->value.integer
               ? syntax->args.at[0]
               : NULL;
}
