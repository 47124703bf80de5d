// Digests, hashes and random values.
#include "engine/functions/hash.h"

#include "base/digest.h"
#include "engine/functions/string_tools.h"

#include <math.h>
#include <md5.h>
#include <sha1.h>
#include <sha2.h>
#include <stdlib.h>

#define DIGEST(name, Algorithm, Context)                                                          \
    static Value name(Call *call, const Value *args) {                                            \
        Context context;                                                                          \
        uint8_t digest[Algorithm##_DIGEST_LENGTH];                                                \
        Algorithm##Init(&context);                                                                \
        if (args[0].bytes.length)                                                                 \
            Algorithm##Update(&context, (const uint8_t *)args[0].bytes.at, args[0].bytes.length); \
        Algorithm##Final(digest, &context);                                                       \
        Buffer out = {call->arena};                                                               \
        buffer_add_hex(&out, (Bytes){(const char *)digest, sizeof digest}, false);                \
        return buffer_value(&out);                                                                \
    }

DIGEST(md5, MD5, MD5_CTX)
DIGEST(sha1, SHA1, SHA1_CTX)
DIGEST(sha224, SHA224, SHA2_CTX)
DIGEST(sha256, SHA256, SHA2_CTX)
DIGEST(sha384, SHA384, SHA2_CTX)
DIGEST(sha512, SHA512, SHA2_CTX)

static Value sha2(Call *call, const Value *args) {
    switch (args[1].integer) {
    case 224: return sha224(call, args);
    case 0:
    case 256: return sha256(call, args);
    case 384: return sha384(call, args);
    case 512: return sha512(call, args);
    default: return NULL_VALUE;
    }
}

static Value crc32(Call *call, const Value *args) {
    (void)call;
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < args[0].bytes.length; i++) {
        crc ^= (uint8_t)args[0].bytes.at[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0xEDB88320 : 0);
    }
    return integer_value(~crc);
}

// Takes a little-endian word, as both of our targets hold them.
static uint64_t take_word(Bytes *bytes, size_t size) {
    uint64_t word = 0;
    memcpy(&word, bytes->at, size);
    *bytes = bytes_from(*bytes, size);
    return word;
}

static uint32_t rotate32(uint32_t word, int bits) {
    return word << bits | word >> (32 - bits);
}

static uint64_t rotate64(uint64_t word, int bits) {
    return word << bits | word >> (64 - bits);
}

// MurmurHash3 of 32 bits, except that each byte of the tail is mixed in as a whole signed word.
static uint64_t murmur3(Bytes bytes, uint64_t seed) {
    uint32_t hash = (uint32_t)seed;
    for (Bytes rest = bytes; rest.length;) {
        uint32_t word = rest.length >= 4 ? (uint32_t)take_word(&rest, 4)
                                         : (uint32_t)(int8_t)take_word(&rest, 1);
        hash = rotate32(hash ^ rotate32(word * 0xCC9E2D51, 15) * 0x1B873593, 13) * 5 + 0xE6546B64;
    }
    hash ^= (uint32_t)bytes.length;
    hash = (hash ^ hash >> 16) * 0x85EBCA6B;
    hash = (hash ^ hash >> 13) * 0xC2B2AE35;
    return hash ^ hash >> 16;
}

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)

static uint64_t xxhash_round(uint64_t lane, uint64_t word) {
    return rotate64(lane + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t xxhash(Bytes bytes, uint64_t seed) {
    Bytes rest = bytes;
    uint64_t hash = seed + PRIME_5;
    if (rest.length >= 32) {
        uint64_t lanes[] = {seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1};
        while (rest.length >= 32)
            for (int i = 0; i < COUNT(lanes); i++)
                lanes[i] = xxhash_round(lanes[i], take_word(&rest, 8));
        hash = rotate64(lanes[0], 1) + rotate64(lanes[1], 7) + rotate64(lanes[2], 12) +
               rotate64(lanes[3], 18);
        for (int i = 0; i < COUNT(lanes); i++)
            hash = (hash ^ xxhash_round(0, lanes[i])) * PRIME_1 + PRIME_4;
    }
    hash += bytes.length;
    while (rest.length >= 8)
        hash = rotate64(hash ^ xxhash_round(0, take_word(&rest, 8)), 27) * PRIME_1 + PRIME_4;
    if (rest.length >= 4)
        hash = rotate64(hash ^ take_word(&rest, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    while (rest.length)
        hash = rotate64(hash ^ take_word(&rest, 1) * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}

typedef uint64_t Hasher(Bytes bytes, uint64_t seed);

// A wide decimal counts as the fewest bytes of two's complement, high byte first.
static uint64_t hash_wide(Hasher *hasher, Int128 units, uint64_t seed) {
    char bytes[sizeof units];
    size_t length = 0;
    for (bool is_last = false; !is_last; units >>= 8) {
        bytes[sizeof bytes - ++length] = (char)units;
        is_last = units == (int8_t)units;
    }
    return hasher((Bytes){bytes + sizeof bytes - length, length}, seed);
}

static uint64_t hash_value(Hasher *hasher, const Type *type, Value value, uint64_t seed) {
    if (value.is_null)
        return seed;
    bool is_short =
        type->kind <= TYPE_INT || type->kind == TYPE_DATE || type->kind == TYPE_YEAR_MONTH;
    switch (form_of(type)) {
    case FORM_BYTES: return hasher(value.bytes, seed);
    case FORM_NESTED:
        for (size_t i = 0; i < value.count; i++)
            seed = hash_value(hasher, item_type(type, i), value.items[i], seed);
        return seed;
    case FORM_REAL:
        value.real = isnan(value.real) ? (double)NAN : value.real + 0.0;
        if (type->kind == TYPE_FLOAT)
            return hasher((Bytes){(const char *)&(float){(float)value.real}, sizeof(float)}, seed);
        break;
    case FORM_DECIMAL:
        if (type->precision > DECIMAL_NARROW_DIGITS)
            return hash_wide(hasher, value.units, seed);
        break;
    case FORM_INTEGER: break;
    }
    return hasher((Bytes){(const char *)&value.integer, is_short ? 4 : 8}, seed);
}

uint64_t value_xxhash64(const Type *type, Value value, uint64_t seed) {
    return hash_value(xxhash, type, value, seed);
}

static Value hash_arguments(Call *call, const Value *args) {
    bool is_long = call->type->kind == TYPE_BIGINT;
    uint64_t hash = HASH_SEED;
    for (int i = 0; i < call->count; i++)
        hash = hash_value(is_long ? xxhash : murmur3, call->types[i], args[i], hash);
    return integer_value(is_long ? (int64_t)hash : (int32_t)hash);
}

static Value uuid(Call *call, const Value *args) {
    (void)args;
    return text_value(random_uuid(call->arena, &call->random));
}

// The warehouse's xorshift generator, so that a seed gives what it gives in a first partition.
typedef struct {
    uint64_t state;
    double spare; // normal values come in pairs
    bool has_spare;
} Generator;

// `given` is NULL when the call has no seed.
static Generator *generator_of(Call *call, const Value *given) {
    enum { SCALA_ARRAY_SEED = 0x3C074A61 };
    if (!call->cache) {
        uint64_t seed = !given           ? random_next(&call->random)
                        : given->is_null ? 0
                                         : (uint64_t)given->integer;
        seed = __builtin_bswap64(seed);
        Bytes bytes = {(const char *)&seed, sizeof seed};
        uint64_t low = murmur3(bytes, SCALA_ARRAY_SEED);
        call->cache = CLONE(call->kept, &(Generator){murmur3(bytes, low) << 32 | low});
    }
    return call->cache;
}

static uint64_t next_bits(Generator *generator, int count) {
    generator->state ^= generator->state << 21;
    generator->state ^= generator->state >> 35;
    generator->state ^= generator->state << 4;
    return generator->state & ((UINT64_C(1) << count) - 1);
}

static double next_fraction(Generator *generator) {
    uint64_t high = next_bits(generator, 26);
    return (double)(high << 27 | next_bits(generator, 27)) * 0x1p-53;
}

static Value random_fraction(Call *call, const Value *args) {
    return real_value(next_fraction(generator_of(call, call->count ? args : NULL)));
}

// Marsaglia's polar method.
static Value random_normal(Call *call, const Value *args) {
    Generator *generator = generator_of(call, call->count ? args : NULL);
    if (!(generator->has_spare = !generator->has_spare))
        return real_value(generator->spare);
    double x, y, square;
    do {
        x = 2 * next_fraction(generator) - 1;
        y = 2 * next_fraction(generator) - 1;
        square = x * x + y * y;
    } while (square >= 1 || square == 0);
    double factor = sqrt(-2 * log(square) / square);
    generator->spare = y * factor;
    return real_value(x * factor);
}

static Value random_text(Call *call, const Value *args) {
    static const char letters[] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    int64_t length = args[0].is_null ? 0 : args[0].integer;
    if (length < 0)
        return call_fail(call, "INVALID_PARAMETER_VALUE", "A length can't be negative.");
    Generator *generator = generator_of(call, call->count > 1 ? &args[1] : NULL);
    Buffer out = {call->arena};
    for (bool fits = call_has_room(call, (uint64_t)length); fits && length; length--)
        buffer_add_char(&out,
                        letters[abs((int32_t)next_bits(generator, 32) % (COUNT(letters) - 1))]);
    return buffer_value(&out);
}

static Value next_id(Call *call, const Value *args) {
    (void)args;
    int64_t *count = call->cache = call->cache ? call->cache : NEW(call->kept, int64_t);
    return integer_value((*count)++);
}

static const Implementation rows[] = {
    {"randstr", random_text, SEES_NULLS},
    {"monotonically_increasing_id", next_id},
    {"md5", md5, NEVER_FAILS},
    {"sha1", sha1, NEVER_FAILS},
    {"sha2", sha2, NEVER_FAILS},
    {"crc32", crc32, NEVER_FAILS},
    {"hash", hash_arguments, SEES_NULLS | NEVER_FAILS},
    {"xxhash64", hash_arguments, SEES_NULLS | NEVER_FAILS},
    {"uuid", uuid},
    {"rand", random_fraction, SEES_NULLS},
    {"randn", random_normal, SEES_NULLS},
};

IMPLEMENTATIONS(hash_implementations, rows);
