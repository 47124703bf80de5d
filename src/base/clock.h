#pragma once

#include <stdint.h>
#include <time.h>

// Microseconds since 1970.
static inline int64_t clock_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}
