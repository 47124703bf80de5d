// The warehouse's hashes of values, for the functions that are built on them.
#pragma once

#include "sql/value.h"

enum { HASH_SEED = 42 };

// What xxhash64 gives.
uint64_t value_xxhash64(const Type *type, Value value, uint64_t seed);
