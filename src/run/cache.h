// Tables by the hash of how they were made, within a memory budget. It is never stored.
#pragma once

#include "engine/table.h"

typedef struct {
    char *key;
    Table *table;
    size_t size;
} CacheEntry;

// A zeroed cache is empty.
typedef struct {
    CacheEntry *entries; // least recently used first
    int count;
} Cache;

// With a reference for the caller, or NULL.
Table *cache_get(Cache *cache, const char *key);
// Takes a reference of its own.
void cache_put(Cache *cache, const char *key, Table *table);
void cache_free(Cache *cache);
