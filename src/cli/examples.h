// The example projects, compiled into the program from assets/examples.
#pragma once

#include <stddef.h>

typedef struct {
    const char *example, *path;
    const char *bytes;
    size_t length;
} ExampleFile;

// Sorted by example, then by path. It ends with a NULL example.
extern const ExampleFile example_files[];
