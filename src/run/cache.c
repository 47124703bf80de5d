#include "run/cache.h"

#include "base/text.h"

#include <stdlib.h>

enum { BUDGET_MB = 600, MOST_ENTRIES = 4096 };

static CacheEntry take(Cache *cache, int index) {
    CacheEntry entry = cache->entries[index];
    cache->count--;
    memmove(&cache->entries[index], &cache->entries[index + 1],
            (size_t)(cache->count - index) * sizeof entry);
    return entry;
}

static void discard(CacheEntry entry) {
    free(entry.key);
    table_release(entry.table);
}

Table *cache_get(Cache *cache, const char *key) {
    for (int i = cache->count - 1; i >= 0; i--) {
        if (same_text(cache->entries[i].key, key)) {
            CacheEntry entry = take(cache, i);
            cache->entries[cache->count++] = entry;
            return table_retain(entry.table);
        }
    }
    return NULL;
}

void cache_put(Cache *cache, const char *key, Table *table) {
    if (!cache->entries)
        cache->entries = must_calloc(MOST_ENTRIES, sizeof *cache->entries);
    CacheEntry entry = {must_calloc(strlen(key) + 1, 1), table_retain(table), table_memory(table)};
    memcpy(entry.key, key, strlen(key) + 1);
    uint64_t total = entry.size;
    for (int i = 0; i < cache->count; i++) {
        // A gem that changes nothing shares its input's table, which should count only once.
        if (cache->entries[i].table == table)
            cache->entries[i].size = 0;
        total += cache->entries[i].size;
    }
    while (cache->count && (total > (uint64_t)BUDGET_MB << 20 || cache->count == MOST_ENTRIES)) {
        total -= cache->entries[0].size;
        discard(take(cache, 0));
    }
    cache->entries[cache->count++] = entry;
}

void cache_free(Cache *cache) {
    for (int i = 0; i < cache->count; i++)
        discard(cache->entries[i]);
    free(cache->entries);
    *cache = (Cache){0};
}
