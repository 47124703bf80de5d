// Functions of arrays.
#include "engine/call.h"

static Value make_array(Call *call, const Value *args) {
    return (Value){.items = (Value *)args, .count = (size_t)call->count};
}

static Value transform(Call *call, const Value *args) {
    Value results = nested_value(call->arena, args[0].count);
    for (size_t i = 0; i < results.count; i++)
        results.items[i] =
            call_lambda(call, 1, (Value[]){args[0].items[i], integer_value((int64_t)i)});
    return results;
}

static const Implementation rows[] = {
    {"array", make_array, SEES_NULLS | NEVER_FAILS},
    {"transform", transform},
};

IMPLEMENTATIONS(array_implementations, rows);
