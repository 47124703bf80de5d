#include "engine/dictionary.h"

#include "base/map.h"

#include <stdlib.h>

static uint32_t *slot_for(const Dictionary *dictionary, Bytes entry) {
    uint32_t mask = dictionary->slot_count - 1, at = (uint32_t)hash_bytes(entry) & mask;
    while (dictionary->slots[at] &&
           !bytes_equal(dictionary_entry(dictionary, dictionary->slots[at]), entry))
        at = (at + 1) & mask;
    return &dictionary->slots[at];
}

static void grow(Dictionary *dictionary) {
    dictionary->slot_count = MAX(16, dictionary->slot_count * 2);
    dictionary->ends =
        must_realloc(dictionary->ends, (dictionary->slot_count / 2 + 1) * sizeof(uint32_t));
    dictionary->ends[0] = 0;
    free(dictionary->slots);
    dictionary->slots = must_calloc(dictionary->slot_count, sizeof(uint32_t));
    buffer_extend(&dictionary->bytes, 0);
    for (uint32_t code = 1; code <= dictionary->count; code++)
        *slot_for(dictionary, dictionary_entry(dictionary, code)) = code;
}

uint32_t dictionary_add(Dictionary *dictionary, Bytes entry) {
    if (dictionary->count * 2 >= dictionary->slot_count)
        grow(dictionary);
    uint32_t *slot = slot_for(dictionary, entry);
    if (!*slot) {
        buffer_append(&dictionary->bytes, entry.at, entry.length);
        *slot = ++dictionary->count;
        dictionary->ends[*slot] = (uint32_t)dictionary->bytes.length;
    }
    return *slot;
}

uint32_t dictionary_find(const Dictionary *dictionary, Bytes entry) {
    return dictionary->slot_count ? *slot_for(dictionary, entry) : 0;
}

size_t dictionary_memory(const Dictionary *dictionary) {
    return dictionary->bytes.capacity + dictionary->slot_count * sizeof(uint32_t) * 3 / 2;
}

void dictionary_free(Dictionary *dictionary) {
    buffer_free(&dictionary->bytes);
    free(dictionary->ends);
    free(dictionary->slots);
}
