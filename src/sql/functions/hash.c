// Digests and random values.
#include "sql/check/checker.h"

static const Function rows[] = {
    {"uuid", "-> string", "A new random identifier.", "uuid()", .marks = MARK_RANDOM},
};

FUNCTION_GROUP(hash_functions, "Hash and random", rows);
