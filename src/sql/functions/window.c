// Functions that look at the rows around the current one.
#include "sql/check/checker.h"
#include "sql/coerce.h"

static const Type *resolve_ranking(Checker *checker, Expr *call) {
    const Window *window = call->window;
    bool is_usual = window->frame == FRAME_ROWS &&
                    window->start.kind == BOUND_UNBOUNDED_PRECEDING &&
                    window->end.kind == BOUND_CURRENT_ROW;
    if (window->frame != FRAME_DEFAULT && !is_usual)
        return reject_call(checker, call, "%s doesn't take ROWS or RANGE.", call->name);
    return call->type;
}

static const Type *require_positive(Checker *checker, Expr *call) {
    int64_t number;
    const Expr *count = call->args.at[call->args.count - 1];
    if (constant_integer(count, &number) && number < 1)
        return reject_call(checker, count, "%s takes a number from 1 up.", call->name);
    return call->type;
}

static const Type *resolve_tiles(Checker *checker, Expr *call) {
    return resolve_ranking(checker, call) ? require_positive(checker, call) : NULL;
}

// The default takes the value's type, rather than both widening.
static const Type *resolve_neighbour(Checker *checker, Expr *call) {
    if (call->window->frame != FRAME_DEFAULT)
        return reject_call(checker, call, "%s doesn't take ROWS or RANGE.", call->name);
    if (call->args.count < 3)
        return call->type;
    Expr **fallback = &call->args.at[2];
    if (!can_cast_implicitly((*fallback)->type, call->type))
        return reject_call(checker, *fallback, "The default must be %s, like the value.",
                           type_sql(checker->arena, call->type));
    *fallback = coerce(checker, *fallback, call->type);
    return call->type;
}

#define RANKING .kind = FUNCTION_WINDOW, .resolve = resolve_ranking
#define PICKS_ROW .kind = FUNCTION_WINDOW, .marks = MARK_TIES, .takes = TAKES_IGNORE_NULLS

// Examples run over a column x that holds 1, 2, 2 and NULL.
static const Function rows[] = {
    {"row_number", "-> int", "Numbers the rows from 1.", "row_number() OVER (ORDER BY x)", RANKING,
     .marks = MARK_TIES},
    {"rank", "any... -> int", "The row's rank; ties share one and leave a gap.",
     "rank() OVER (ORDER BY x)", RANKING},
    {"dense_rank", "any... -> int", "The row's rank; ties share one and leave no gap.",
     "dense_rank() OVER (ORDER BY x)", RANKING},
    {"percent_rank", "-> double", "The row's rank, scaled to run from 0 to 1.",
     "percent_rank() OVER (ORDER BY x)", RANKING},
    {"cume_dist", "-> double", "The share of rows that sort before this one or tie with it.",
     "cume_dist() OVER (ORDER BY x)", RANKING},
    {"ntile", "const int -> int", "Deals the rows into that many buckets of near-equal size.",
     "ntile(2) OVER (ORDER BY x)", .kind = FUNCTION_WINDOW, .marks = MARK_TIES,
     .resolve = resolve_tiles},
    {"lag", "any, const int?, any? -> same", "The value so many rows earlier, or else a default.",
     "lag(x) OVER (ORDER BY x)", PICKS_ROW, .resolve = resolve_neighbour},
    {"lead", "any, const int?, any? -> same", "The value so many rows later, or else a default.",
     "lead(x, 1, 0) OVER (ORDER BY x)", PICKS_ROW, .resolve = resolve_neighbour},
    {"nth_value", "any, const int -> same", "The value in the frame's nth row.",
     "nth_value(x, 2) OVER (ORDER BY x)", PICKS_ROW, .resolve = require_positive},
};

FUNCTION_GROUP(window_functions, "Window", rows);
