// Window functions. lag and lead are in the lowering, which turns their offsets around.
#include "engine/call.h"

typedef struct {
    Value value;
    int64_t seen;
    bool is_set;
} Nth;

static void nth_step(Call *call, void *state, const Value *args) {
    Nth *nth = state;
    if ((args[0].is_null && call->expr->ignore_nulls) || ++nth->seen != args[1].integer)
        return;
    nth->value = value_copy(call->kept, call->type, args[0]);
    nth->is_set = true;
}

static Value nth_result(Call *call, void *state) {
    (void)call;
    const Nth *nth = state;
    return nth->is_set ? nth->value : NULL_VALUE;
}

static const Implementation rows[] = {
    {"row_number", .sqlite = "row_number()"},
    {"rank", .sqlite = "rank()"},
    {"dense_rank", .sqlite = "dense_rank()"},
    {"percent_rank", .sqlite = "percent_rank()"},
    {"cume_dist", .sqlite = "cume_dist()"},
    {"ntile", .sqlite = "ntile($1)"},
    {"nth_value", NULL, SEES_NULLS, sizeof(Nth), nth_step, nth_result},
};

IMPLEMENTATIONS(window_implementations, rows);
