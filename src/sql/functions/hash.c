// Digests and random values.
#include "sql/check/checker.h"

static const Type *resolve_hash(Checker *checker, Expr *call) {
    EACH(arg, call->args) {
        const Type *type = (*arg)->type;
        if (type_contains(type, TYPE_MAP))
            return reject_call(checker, *arg, "A MAP has no order, so %s can't take one.",
                               call->name);
        if (type_contains(type, TYPE_OTHER) || type_contains(type, TYPE_CALENDAR_INTERVAL)) {
            check_fail(checker, UNSUPPORTED, (*arg)->span, "The preview can't hash %s.",
                       type_sql(checker->arena, type));
            return NULL;
        }
    }
    return call->type;
}

static const Type *resolve_uniform(Checker *checker, Expr *call) {
    const Type *low = call->args.at[0]->type, *high = call->args.at[1]->type;
    if (low->kind == TYPE_DECIMAL || high->kind == TYPE_DECIMAL) {
        check_fail(checker, UNSUPPORTED, call->span,
                   "The preview needs whole numbers or DOUBLEs as the bounds of uniform.");
        return NULL;
    }
    return define_call(
        checker, call,
        arena_printf(checker->arena,
                     "CAST(double({1}) + (double({2}) - double({1})) * rand(%s) AS %s)",
                     call->args.count > 2 ? "{3}" : "",
                     type_sql(checker->arena, low->kind > high->kind ? low : high)));
}

#define SEEDED "const integral? -> double"

static const Function rows[] = {
    {"md5", "binary -> string", "The MD5 digest, in hexadecimal.", .example = "md5('cola')"},
    {"sha1", "binary -> string", "The SHA-1 digest, in hexadecimal.", "sha1('cola')",
     .aliases = {"sha"}},
    {"sha2", "binary, int -> string",
     "The SHA-2 digest of 224, 256, 384 or 512 bits, in hexadecimal.",
     .example = "sha2('cola', 256)"},
    {"crc32", "binary -> bigint", "The CRC-32 checksum.", .example = "crc32('cola')"},
    {"hash", "any, any... -> int", "A 32-bit hash of the values (Murmur3).", "hash('cola', 330)",
     .resolve = resolve_hash},
    {"xxhash64", "any, any... -> bigint", "A 64-bit hash of the values.", "xxhash64('cola', 330)",
     .resolve = resolve_hash},
    {"uuid", "-> string", "A new random identifier.", "uuid()", .marks = MARK_RANDOM},
    {"rand", SEEDED, "A random number from 0 up to 1, optionally from a seed.", "rand()",
     .aliases = {"random"}, .marks = MARK_RANDOM},
    {"uniform", "const numeric, const numeric, const integral? -> ?",
     "A random number from the first bound up to the second.", "uniform(1, 10)",
     .marks = MARK_RANDOM, .resolve = resolve_uniform},
    {"randstr", "const int, const integral? -> string", "So many random letters and digits.",
     "randstr(8)", .marks = MARK_RANDOM},
    {"monotonically_increasing_id", "-> bigint",
     "A different number for each row; in the warehouse, with gaps.",
     "monotonically_increasing_id()", .marks = MARK_RANDOM},
    {"randn", SEEDED, "A random number from the standard normal distribution.", "randn()",
     .marks = MARK_RANDOM},
};

FUNCTION_GROUP(hash_functions, "Hash and random", rows);
