// Distinct byte strings, numbered from 1 in order of arrival. A zeroed one is empty.
#pragma once

#include "base/buffer.h"

typedef struct {
    Buffer bytes;
    uint32_t *ends; // where each entry ends in `bytes`, by code; entry 0 ends at 0
    uint32_t count;
    uint32_t *slots; // codes, by hash
    uint32_t slot_count;
} Dictionary;

uint32_t dictionary_add(Dictionary *dictionary, Bytes entry);
// The entry's code, or 0 when it is not there.
uint32_t dictionary_find(const Dictionary *dictionary, Bytes entry);
size_t dictionary_memory(const Dictionary *dictionary);
void dictionary_free(Dictionary *dictionary);

static inline Bytes dictionary_entry(const Dictionary *dictionary, uint32_t code) {
    uint32_t start = dictionary->ends[code - 1];
    return (Bytes){dictionary->bytes.at + start, dictionary->ends[code] - start};
}
