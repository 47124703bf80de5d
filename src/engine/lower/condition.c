// Lowering filters so that guards hold, whatever order SQLite's planner would like.
#include "base/text.h"
#include "engine/lower/lower.h"

// An equality with columns on both sides, which a join needs early to find its matches.
static bool is_link(Lowering *lowering, const Expr *conjunct) {
    if (!expr_is_call(conjunct, "=") && !expr_is_call(conjunct, "<=>"))
        return false;
    EACH(side, conjunct->args) {
        ColumnList used = {0};
        expr_collect_columns(lowering->arena, *side, &used);
        if (!used.count || (*side)->query)
            return false;
    }
    return true;
}

Filter lower_filter(Lowering *lowering, ExprList conjuncts, bool joins) {
    Arena *arena = lowering->arena;
    NameList early = {0};
    Buffer late = {.arena = arena};
    bool is_guarded = false;
    EACH(conjunct, conjuncts) {
        int risks = lowering->risks;
        const char *text = lower_expression(lowering, *conjunct).text;
        bool is_risky = lowering->risks > risks;
        bool links =
            (joins || (lowering->is_correlated && !is_risky)) && is_link(lowering, *conjunct);
        is_guarded |= is_risky && !links;
        if (links || !is_guarded)
            PUSH(arena, early, text);
        buffer_printf(&late, " WHEN %s IS NOT 1 THEN 0", text);
    }
    return (Filter){early.count ? names_join(arena, early, " AND ") : NULL,
                    is_guarded ? arena_printf(arena, "CASE%s ELSE 1 END", buffer_text(&late))
                               : NULL};
}

const char *filter_clause(Lowering *lowering, const char *keyword, Filter filter) {
    if (filter.early && filter.late)
        return arena_printf(lowering->arena, " %s %s AND %s", keyword, filter.early, filter.late);
    const char *only = filter.early ? filter.early : filter.late;
    return only ? arena_printf(lowering->arena, " %s %s", keyword, only) : "";
}
