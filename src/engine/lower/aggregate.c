// Lowering aggregates, and the windows that they and the ranking functions run over.
#include "base/calendar.h"
#include "base/text.h"
#include "engine/functions/internal.h"
#include "engine/lower/lower.h"
#include "sql/function.h"

#include <math.h>

// A window's frame must give every key, so only a query's ORDER BY drops the constant ones.
static const char *key_list(Lowering *lowering, SortKeyList keys, bool reversed, bool keep_all) {
    NameList list = {0};
    EACH(key, keys) {
        Sql sql = lower_expression(lowering, key->expr);
        if (sql.is_constant && !keep_all)
            continue;
        PUSH(lowering->arena, list,
             arena_printf(lowering->arena, "%s%s NULLS %s", sql.text,
                          key->descending != reversed ? " DESC" : "",
                          key->nulls_first != reversed ? "FIRST" : "LAST"));
    }
    return list.count ? arena_printf(lowering->arena, " ORDER BY %s", list_text(lowering, list))
                      : "";
}

const char *lower_sort_keys(Lowering *lowering, SortKeyList keys) {
    return key_list(lowering, keys, false, false);
}

// The offset in the terms that the sort key is held in, without its sign.
static const char *offset_text(Lowering *lowering, const Window *window, const Expr *offset,
                               bool *negative) {
    const Type *key = window->frame == FRAME_RANGE ? window->order.at[0].expr->type : offset->type;
    Value value = lower_constant(lowering, offset);
    if (is_floating(key) && isfinite(value.real)) {
        *negative = value.real < 0;
        return arena_printf(lowering->arena, "%.17e", fabs(value.real));
    }
    if (cell_kind_of(key) != CELL_INTEGER)
        return decline(lowering, offset->span, "RANGE over a key of more than 18 digits");
    int64_t amount = cell_from_value(lowering->arena, offset->type, value).integer;
    bool counts_days = key->kind == TYPE_DATE && offset->type->kind == TYPE_DAY_TIME;
    if ((is_datetime(key) && offset->type->kind == TYPE_YEAR_MONTH) ||
        (counts_days && amount % MICROS_PER_DAY))
        return decline(lowering, offset->span, "RANGE in months, or in parts of a day over dates");
    amount /= counts_days ? MICROS_PER_DAY : 1;
    *negative = amount < 0;
    return arena_printf(lowering->arena, "%llu",
                        amount < 0 ? 0ull - (uint64_t)amount : (uint64_t)amount);
}

static const char *bound_text(Lowering *lowering, const Window *window, Bound bound) {
    if (!bound.offset)
        return bound.kind == BOUND_CURRENT_ROW           ? "CURRENT ROW"
               : bound.kind == BOUND_UNBOUNDED_PRECEDING ? "UNBOUNDED PRECEDING"
                                                         : "UNBOUNDED FOLLOWING";
    bool negative = false;
    const char *amount = offset_text(lowering, window, bound.offset, &negative);
    return arena_printf(lowering->arena, "%s %s", amount,
                        (bound.kind == BOUND_PRECEDING) != negative ? "PRECEDING" : "FOLLOWING");
}

static const char *over(Lowering *lowering, const Window *window, bool reversed,
                        const char *frame) {
    Arena *arena = lowering->arena;
    NameList partition = {0};
    EACH(key, window->partition)
        PUSH(arena, partition, lower_expression(lowering, *key).text);
    if (!frame && window->frame != FRAME_DEFAULT)
        frame = arena_printf(
            arena, " %s BETWEEN %s AND %s", window->frame == FRAME_ROWS ? "ROWS" : "RANGE",
            bound_text(lowering, window, window->start), bound_text(lowering, window, window->end));
    return arena_printf(arena, " OVER (%s%s%s%s)", partition.count ? "PARTITION BY " : "",
                        names_join(arena, partition, ","),
                        key_list(lowering, window->order, reversed, true), frame ? frame : "");
}

static const char *lower_neighbour(Lowering *lowering, const Expr *call) {
    Arena *arena = lowering->arena;
    const char *value = lower_expression(lowering, call->args.at[0]).text;
    const char *fallback =
        call->args.count > 2 ? lower_expression(lowering, call->args.at[2]).text : "NULL";
    int64_t offset = call->args.count > 1 ? lower_constant(lowering, call->args.at[1]).integer : 1;
    bool forward = expr_is_call(call, "lead") != (offset < 0);
    long long distance = offset < 0 ? -offset : offset;
    if (!call->ignore_nulls || !distance)
        return arena_printf(arena, "%s(%s,%lld,%s)%s", forward ? "lead" : "lag", value, distance,
                            fallback, over(lowering, call->window, false, NULL));
    ExprList args = {call->args.at, 1, 0};
    PUSH(arena, args, expr_integer(arena, distance));
    Site *site;
    const char *name = lower_site(lowering, &nth_last_implementation, call, args, &site);
    return arena_printf(
        arena, "coalesce(%s(%s,%lld)%s,%s)", name, value, distance,
        over(lowering, call->window, forward, " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING"),
        fallback);
}

// SQLite counts one argument at most.
static const char *count_text_of(Lowering *lowering, const Expr *call, NameList args) {
    if (!args.count)
        return "count(*)";
    if (args.count > 1)
        return NULL;
    return arena_printf(lowering->arena, "count(%s%s)", call->distinct ? "DISTINCT " : "",
                        args.at[0]);
}

const char *lower_aggregate(Lowering *lowering, const Expr *call) {
    Arena *arena = lowering->arena;
    const Window *window = call->window;
    if (expr_is_call(call, "lag") || expr_is_call(call, "lead"))
        return lower_neighbour(lowering, call);
    const Implementation *implementation = implementation_find(call->function->name);
    if (!implementation)
        return decline(lowering, call->span, call->name);

    const char *filter = call->filter ? lower_expression(lowering, call->filter).text : NULL;
    ExprList inputs = {call->args.at, call->args.count, 0};
    EACH(key, call->within)
        PUSH(arena, inputs, key->expr);
    NameList args = {0};
    EACH(input, inputs) {
        const char *text = lower_expression(lowering, *input).text;
        // In a window, SQLite computes the arguments even of rows that FILTER drops.
        PUSH(arena, args,
             filter && window ? arena_printf(arena, "CASE WHEN %s THEN %s END", filter, text)
                              : text);
    }
    const char *text = expr_is_call(call, "count") ? count_text_of(lowering, call, args)
                       : implementation->sqlite
                           ? fill_template(lowering, implementation->sqlite, args)
                           : NULL;
    if (!text) {
        Site *site;
        const char *name = lower_site(lowering, implementation, call, inputs, &site);
        site->is_distinct = call->distinct;
        site->slides = window && window->frame != FRAME_DEFAULT &&
                       window->start.kind != BOUND_UNBOUNDED_PRECEDING;
        text = arena_printf(arena, "%s(%s)", name, names_join(arena, args, ","));
    }
    if (filter)
        text = arena_printf(arena, "%s FILTER (WHERE %s)", text, filter);
    return window ? arena_printf(arena, "%s%s", text, over(lowering, window, false, NULL)) : text;
}
