// Functions of text.
#include "engine/call.h"

static Value concat(Call *call, const Value *args) {
    Buffer out = {.arena = call->arena};
    for (int i = 0; i < call->count; i++)
        buffer_append(&out, args[i].bytes.at, args[i].bytes.length);
    return bytes_value(buffer_bytes(&out));
}

static const Implementation rows[] = {
    {"concat", concat, NEVER_FAILS},
};

IMPLEMENTATIONS(string_implementations, rows);
