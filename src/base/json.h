// Reading and writing cJSON trees. The readers never fail: a member that is missing, or of the
// wrong kind, reads as empty.
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <cJSON.h>

// NULL after an error, which names `name` and the line.
cJSON *json_parse(Bytes text, const char *name, Error *error);
// On one line.
char *json_compact(Arena *arena, const cJSON *json);
// Indented, with one member a line, so that a small change is a small diff.
char *json_pretty(Arena *arena, const cJSON *json);
// Bytes as a JSON string. Unlike cJSON, this keeps zero bytes; stray bytes become U+FFFD.
void json_quote(Buffer *out, Bytes text);

cJSON *json_get(const cJSON *object, const char *key);
const char *json_text(const cJSON *object, const char *key);
// NULL when it is missing or empty.
const char *json_optional_text(const cJSON *object, const char *key);
// Rounded toward zero, and clamped to a billion either way.
int json_integer(const cJSON *object, const char *key, int absent);
bool json_flag(const cJSON *object, const char *key);
// The strings of an array.
NameList json_names(Arena *arena, const cJSON *array);

// Adds or replaces a member, keeping its place, and returns the value. NULL removes it.
cJSON *json_set(cJSON *object, const char *key, cJSON *value);
// NULL text removes the member.
void json_set_text(cJSON *object, const char *key, const char *text);
void json_set_number(cJSON *object, const char *key, double number);
void json_set_flag(cJSON *object, const char *key, bool flag);
// Adds a new object to the array and returns it.
cJSON *json_push_object(cJSON *array);
cJSON *json_from_names(NameList names);
