// Digests and random values.
#include "base/digest.h"
#include "engine/call.h"

static Value uuid(Call *call, const Value *args) {
    (void)args;
    return text_value(random_uuid(call->arena, &call->random));
}

static const Implementation rows[] = {
    {"uuid", uuid},
};

IMPLEMENTATIONS(hash_implementations, rows);
