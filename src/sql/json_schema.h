// The type that the warehouse infers for a sample of JSON.
#pragma once

#include "base/json_tree.h"

// As schema_of_json writes it. NULL when an object repeats a name, or a name holds a zero byte.
const char *json_schema(Arena *arena, const JsonNode *sample);
