// What the functions of JSON share.
#pragma once

#include "base/json_tree.h"
#include "engine/call.h"

// Fails the call when the preview can't tell how the warehouse would read the text.
JsonReading call_read_json(Call *call, Bytes text, bool takes_non_numbers, JsonNode *root);
// A string's contents, and anything else as JSON.
Value json_as_text(Call *call, const JsonNode *node);
