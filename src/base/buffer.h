// Bytes that grow at the end, and views of bytes that someone else owns.
#pragma once

#include "base/arena.h"

#include <string.h>

// Not terminated, and may hold zero bytes.
typedef struct {
    const char *at;
    size_t length;
} Bytes;

static inline Bytes bytes_of(const char *text) {
    return (Bytes){text, strlen(text)};
}

static inline bool bytes_equal(Bytes a, Bytes b) {
    return a.length == b.length && (!a.length || !memcmp(a.at, b.at, a.length));
}

int bytes_compare(Bytes a, Bytes b);

// Grows in `arena`; without one it grows on the heap and needs buffer_free.
typedef struct {
    Arena *arena;
    char *at;
    size_t length, capacity;
} Buffer;

// Adds `length` bytes for the caller to fill, and returns where they start.
char *buffer_extend(Buffer *buffer, size_t length);
void buffer_append(Buffer *buffer, const void *bytes, size_t length);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char character);
void buffer_add_integer(Buffer *buffer, int64_t number);
void buffer_add_hex(Buffer *buffer, Bytes bytes, bool upper_case);
void buffer_printf(Buffer *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
// The contents as a terminated string, valid until the buffer next grows.
char *buffer_text(Buffer *buffer);
Bytes buffer_bytes(Buffer *buffer);
void buffer_free(Buffer *buffer);
