// Choosing between values.
#include "engine/call.h"

static Value extreme(const Call *call, const Value *args, int direction) {
    Value best = NULL_VALUE;
    for (int i = 0; i < call->count; i++)
        if (!args[i].is_null &&
            (best.is_null || direction * value_compare(call->type, args[i], best) > 0))
            best = args[i];
    return best;
}

static Value greatest(Call *call, const Value *args) {
    return extreme(call, args, 1);
}

static Value least(Call *call, const Value *args) {
    return extreme(call, args, -1);
}

static Value raise_error(Call *call, const Value *args) {
    Bytes message = args[0].is_null ? bytes_of("null") : args[0].bytes;
    return call_fail(call, "USER_RAISED_EXCEPTION", "%.*s", (int)message.length, message.at);
}

static const Implementation rows[] = {
    // SQLite's coalesce needs two arguments, and stops at the first that is not NULL.
    {"coalesce", .sqlite = "coalesce($*,NULL)"},
    {"greatest", greatest, SEES_NULLS | NEVER_FAILS},
    {"least", least, SEES_NULLS | NEVER_FAILS},
    {"raise_error", raise_error, SEES_NULLS},
};

IMPLEMENTATIONS(conditional_implementations, rows);
