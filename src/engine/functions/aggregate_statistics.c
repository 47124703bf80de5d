// Spread, shape and regression, from running central moments, which keep their accuracy far
// from zero. And the estimate of how many values differ.
#include "engine/call.h"
#include "engine/functions/hash.h"

#include <math.h>

typedef struct {
    double count, mean;
    double m2, m3, m4; // the sums of powers of the distances from the mean
} Moments;

static void add_moment(Moments *m, double x) {
    double delta = x - m->mean, share = delta / ++m->count;
    m->mean += share;
    m->m2 += delta * (delta - share);
    m->m3 = m->m3 - 3 * share * m->m2 + delta * (delta * delta - share * share);
    m->m4 = m->m4 - 4 * share * m->m3 - 6 * (share * share) * m->m2 +
            delta * (delta * (delta * delta) - share * (share * share));
}

static void moment_step(Call *call, void *state, const Value *args) {
    (void)call;
    add_moment(state, args[0].real);
}

// In a regression, the first argument is y and the second x.
typedef struct {
    Moments y, x;
    double product; // the sum of the products of the two distances
    double y_squares, x_squares;
} Pairs;

static void pair_step(Call *call, void *state, const Value *args) {
    (void)call;
    Pairs *p = state;
    double y = args[0].real, x = args[1].real, y_delta = y - p->y.mean, x_delta = x - p->x.mean;
    add_moment(&p->y, y);
    add_moment(&p->x, x);
    p->product += y_delta * (x - p->x.mean);
    p->y_squares += y_delta * (y - p->y.mean);
    p->x_squares += x_delta * (x - p->x.mean);
}

#define RESULT(name, State, is_defined, formula)                \
    static Value name(Call *call, void *state) {                \
        (void)call;                                             \
        const State *s = state;                                 \
        return (is_defined) ? real_value(formula) : NULL_VALUE; \
    }

RESULT(var_pop, Moments, s->count > 0, s->m2 / s->count)
RESULT(var_samp, Moments, s->count > 1, s->m2 / (s->count - 1))
RESULT(stddev_pop, Moments, s->count > 0, sqrt(s->m2 / s->count))
RESULT(stddev_samp, Moments, s->count > 1, sqrt(s->m2 / (s->count - 1)))
RESULT(skewness, Moments, s->m2 != 0, sqrt(s->count) * s->m3 / sqrt(s->m2 * s->m2 * s->m2))
RESULT(kurtosis, Moments, s->m2 != 0, s->count * s->m4 / (s->m2 * s->m2) - 3)
RESULT(covar_pop, Pairs, s->x.count > 0, s->product / s->x.count)
RESULT(covar_samp, Pairs, s->x.count > 1, s->product / (s->x.count - 1))
RESULT(regr_sxx, Pairs, s->x.count > 0, s->x.m2)
RESULT(regr_syy, Pairs, s->x.count > 0, s->y.m2)
RESULT(regr_sxy, Pairs, s->x.count > 0, s->product)
RESULT(regr_slope, Pairs, s->x.m2 != 0, s->product / s->x.m2)
RESULT(regr_intercept, Pairs, s->x.m2 != 0, s->y.mean - s->product / s->x.m2 * s->x.mean)

static double correlation(const Pairs *p) {
    return p->product / sqrt(p->y_squares * p->x_squares);
}

RESULT(regr_r2, Pairs, s->x_squares != 0, s->y_squares == 0 ? 1 : correlation(s) * correlation(s))

static Value corr(Call *call, void *state) {
    const Pairs *p = state;
    if (p->x.count < 2)
        return NULL_VALUE;
    if (p->y_squares * p->x_squares == 0)
        return call_fail(call, "DIVIDE_BY_ZERO",
                         "There is no correlation when one of the two values never changes.");
    return real_value(correlation(p));
}

// HyperLogLog++. The hash is the warehouse's, so the estimate is the same one.
typedef struct {
    int bits; // of the hash, that choose a register
    uint8_t *registers;
} Sketch;

enum { FEWEST_SKETCH_BITS = 4, MOST_SKETCH_BITS = 18 };

static void sketch_step(Call *call, void *state, const Value *args) {
    Sketch *sketch = state;
    if (!sketch->registers) {
        double bits = ceil(2 * log(1.106 / (call->count > 1 ? args[1].real : 0.05)) / M_LN2);
        if (!(bits >= FEWEST_SKETCH_BITS && bits <= MOST_SKETCH_BITS)) {
            call_fail(call, UNSUPPORTED, "The preview needs a relative error from 0.003 to 0.39.");
            return;
        }
        *sketch = (Sketch){(int)bits, arena_alloc(call->kept, (size_t)1 << (int)bits)};
    }
    uint64_t hash = value_xxhash64(call->types[0], args[0], HASH_SEED);
    int rank = __builtin_clzll(hash << sketch->bits | UINT64_C(1) << (sketch->bits - 1)) + 1;
    uint8_t *slot = &sketch->registers[hash >> (64 - sketch->bits)];
    *slot = (uint8_t)MAX(*slot, rank);
}

static Value sketch_result(Call *call, void *state) {
    // Up to these counts the empty registers give the estimate (Heule, Nunkesser and Hall, 2013).
    static const double thresholds[] = {10,   20,   40,    80,    220,   400,    900,   1800,
                                        3100, 6500, 11500, 20000, 50000, 120000, 350000};
    const Sketch *sketch = state;
    if (!sketch->registers)
        return integer_value(0);
    double size = 1 << sketch->bits, empty = 0, sum = 0;
    for (int i = 0; i < 1 << sketch->bits; i++) {
        empty += !sketch->registers[i];
        sum += ldexp(1, -sketch->registers[i]);
    }
    double alpha = size == 16   ? 0.673
                   : size == 32 ? 0.697
                   : size == 64 ? 0.709
                                : 0.7213 / (1 + 1.079 / size);
    double linear = size * log(size / empty), raw = alpha * size * size / sum;
    if (linear <= thresholds[sketch->bits - FEWEST_SKETCH_BITS])
        return integer_value(llround(linear));
    // In between, the warehouse corrects the estimate from tables of measurements.
    if (raw < 5 * size)
        return call_fail(call, UNSUPPORTED,
                         "The preview can't tell the warehouse's estimate for this many values. "
                         "Use count(DISTINCT …).");
    return integer_value(llround(raw));
}

#define OF_ONE(name) \
    { #name, NULL, 0, sizeof(Moments), moment_step, name }
#define OF_TWO(name) \
    { #name, NULL, 0, sizeof(Pairs), pair_step, name }

static const Implementation rows[] = {
    OF_ONE(var_pop),
    OF_ONE(var_samp),
    OF_ONE(stddev_pop),
    OF_ONE(stddev_samp),
    OF_ONE(skewness),
    OF_ONE(kurtosis),
    OF_TWO(covar_pop),
    OF_TWO(covar_samp),
    OF_TWO(corr),
    OF_TWO(regr_sxx),
    OF_TWO(regr_syy),
    OF_TWO(regr_sxy),
    OF_TWO(regr_slope),
    OF_TWO(regr_intercept),
    OF_TWO(regr_r2),
    {"approx_count_distinct", NULL, 0, sizeof(Sketch), sketch_step, sketch_result},
};

IMPLEMENTATIONS(aggregate_statistics_implementations, rows);
