// Functions that make rows. Each gives an array of structs, one for each row.
#include "engine/call.h"

static Value explode(Call *call, const Value *args) {
    if (call->types[0]->kind == TYPE_MAP)
        return args[0];
    Value rows = nested_value(call->arena, args[0].count);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i] = (Value){.items = &args[0].items[i], .count = 1};
    return rows;
}

static const Implementation rows[] = {
    {"explode", explode, NEVER_FAILS},
};

IMPLEMENTATIONS(generator_implementations, rows);
