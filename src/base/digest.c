#include "base/digest.h"

#include <sha2.h>
#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

const char *digest_text(Arena *arena, Bytes content) {
    SHA2_CTX state;
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256Init(&state);
    SHA256Update(&state, (const uint8_t *)content.at, content.length);
    SHA256Final(digest, &state);
    Buffer out = {.arena = arena};
    buffer_add_hex(&out, (Bytes){(const char *)digest, sizeof digest}, false);
    return buffer_text(&out);
}

uint64_t random_seed(void) {
    uint64_t seed;
    if (getentropy(&seed, sizeof seed) != 0)
        abort();
    return seed;
}

uint64_t random_next(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15u;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9u;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EBu;
    return mixed ^ (mixed >> 31);
}

const char *random_uuid(Arena *arena, uint64_t *state) {
    uint64_t high = random_next(state), low = random_next(state);
    return arena_printf(arena, "%08x-%04x-4%03x-%04x-%04x%08x", (unsigned)(high >> 32),
                        (unsigned)(high >> 16) & 0xFFFF, (unsigned)high & 0xFFF,
                        ((unsigned)(low >> 48) & 0x3FFF) | 0x8000, (unsigned)(low >> 32) & 0xFFFF,
                        (unsigned)low);
}
