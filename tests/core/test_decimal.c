// Decimal arithmetic against hand-worked cases, and against 128-bit arithmetic where that is exact.
#include "check.h"

#include "base/decimal.h"
#include "base/floating.h"
#include "base/map.h"

#include <math.h>

#define NINES "99999999999999999999999999999999999999"

static Decimal number(const char *text) {
    const char *point = strchr(text, '.');
    Decimal parsed = {.scale = point ? (int)strlen(point + 1) : 0};
    CHECK(decimal_parse(bytes_of(text), parsed.scale, &parsed.units) == DECIMAL_READ);
    return parsed;
}

static uint64_t draw(uint64_t *state) {
    return *state = hash_mix(hash_mix(*state, 1), 2);
}

// Of any length up to 18 digits, so that products of two still fit.
static Decimal any_narrow(uint64_t *state) {
    Int128 limit = decimal_power(1 + (int)(draw(state) % 18));
    return (Decimal){(Int128)draw(state) % (2 * limit - 1) - limit + 1, (int)(draw(state) % 10)};
}

static Int128 divide_half_up(Int128 a, Int128 b) {
    Int128 rest = a % b < 0 ? -(a % b) : a % b, size = b < 0 ? -b : b;
    return a / b + (2 * rest < size ? 0 : (a < 0) == (b < 0) ? 1 : -1);
}

static void each_rounding_treats_halves_its_own_way(void) {
    static const struct {
        Rounding rounding;
        int of_2_5, of_minus_2_5, of_3_5;
    } cases[] = {{ROUND_HALF_UP, 3, -3, 4},
                 {ROUND_HALF_EVEN, 2, -2, 4},
                 {ROUND_DOWN, 2, -2, 3},
                 {ROUND_FLOOR, 2, -3, 3},
                 {ROUND_CEILING, 3, -2, 4}};
    for (int i = 0; i < COUNT(cases); i++) {
        Int128 whole;
        CHECK(decimal_rescale(number("2.5"), 0, cases[i].rounding, &whole) &&
              whole == cases[i].of_2_5);
        CHECK(decimal_rescale(number("-2.5"), 0, cases[i].rounding, &whole) &&
              whole == cases[i].of_minus_2_5);
        CHECK(decimal_rescale(number("3.5"), 0, cases[i].rounding, &whole) &&
              whole == cases[i].of_3_5);
    }
}

static void the_38th_digit_fits_and_the_39th_does_not(void) {
    Int128 units;
    CHECK(decimal_add(number(NINES), number("0.4"), 0, &units) && units == decimal_power(38) - 1);
    CHECK(!decimal_add(number(NINES), number("0.5"), 0, &units));
    CHECK(!decimal_multiply(number(NINES), number("2"), 0, &units));
    CHECK(decimal_parse(bytes_of("9" NINES), 0, &units) == DECIMAL_TOO_LARGE);
    CHECK(decimal_parse(bytes_of("1e"), 0, &units) == DECIMAL_MALFORMED);
}

// (1 - 10^-38)^2 = 1 - 2 * 10^-38 + 10^-76
static void steps_in_between_may_need_76_digits(void) {
    Int128 units;
    Decimal almost_one = number("0." NINES);
    CHECK(decimal_multiply(almost_one, almost_one, 38, &units) && units == decimal_power(38) - 2);
    CHECK(decimal_divide(almost_one, almost_one, 37, ROUND_HALF_UP, &units) &&
          units == decimal_power(37));
}

static void operations_agree_with_whole_numbers(void) {
    uint64_t state = 1;
    for (int i = 0; i < 20000; i++) {
        Decimal a = any_narrow(&state), b = any_narrow(&state);
        int scale = MAX(a.scale, b.scale);
        Int128 x = a.units * decimal_power(scale - a.scale),
               y = b.units * decimal_power(scale - b.scale), got;
        bool holds = decimal_add(a, b, scale, &got) && got == x + y;
        holds &= decimal_multiply(a, b, a.scale, &got) &&
                 got == divide_half_up(a.units * b.units, decimal_power(b.scale));
        if (b.units) {
            holds &= decimal_divide(a, b, 6, ROUND_HALF_UP, &got) &&
                     got == divide_half_up(x * 1000000, y);
            holds &= decimal_remainder(a, b, scale, &got) && got == x % y;
        }
        if (!CHECK_THAT(holds, "%llde-%d and %llde-%d", (long long)a.units, a.scale,
                        (long long)b.units, b.scale))
            return;
    }
}

static void numbers_read_back_from_their_text(void) {
    Arena arena = {0};
    uint64_t state = 2;
    bool holds = true;
    for (int i = 0; holds && i < 10000; i++) {
        Decimal exact = any_narrow(&state);
        exact.units *= any_narrow(&state).units;
        Buffer text = {.arena = &arena};
        decimal_format(&text, exact);
        holds = CHECK_THAT(number(buffer_text(&text)).units == exact.units, "%s", text.at);

        double real, again;
        uint64_t bits = draw(&state);
        memcpy(&real, &bits, sizeof real);
        text.length = 0;
        floating_format(&text, real, false);
        holds &= CHECK_THAT(floating_parse(buffer_bytes(&text), false, &again) &&
                                (again == real || isnan(real)),
                            "%a", real);
        arena_reset(&arena);
    }
    arena_free(&arena);
}

TESTS(TEST(each_rounding_treats_halves_its_own_way),
      TEST(the_38th_digit_fits_and_the_39th_does_not), TEST(steps_in_between_may_need_76_digits),
      TEST(operations_agree_with_whole_numbers), TEST(numbers_read_back_from_their_text))
