// Names for content, and for things that must never share one.
#pragma once

#include "base/buffer.h"

// SHA-256 in lower-case hexadecimal.
const char *digest_text(Arena *arena, Bytes content);
// From the system's entropy.
uint64_t random_seed(void);
// The next number of a repeatable sequence (SplitMix64).
uint64_t random_next(uint64_t *state);
// A version 4 UUID drawn from that sequence.
const char *random_uuid(Arena *arena, uint64_t *state);
