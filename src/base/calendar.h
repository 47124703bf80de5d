// The proleptic Gregorian calendar. Dates are days, and timestamps microseconds, since 1970.
#pragma once

#include "base/buffer.h"

#define MICROS_PER_SECOND INT64_C(1000000)
#define MICROS_PER_MINUTE (60 * MICROS_PER_SECOND)
#define MICROS_PER_HOUR (60 * MICROS_PER_MINUTE)
#define MICROS_PER_DAY (24 * MICROS_PER_HOUR)

typedef struct {
    int year, month, day;
} CivilDate;

// For a positive divisor.
static inline int64_t floor_divide(int64_t a, int64_t divisor) {
    return a / divisor - (a % divisor < 0);
}

static inline int64_t floor_modulo(int64_t a, int64_t divisor) {
    return a % divisor + (a % divisor < 0 ? divisor : 0);
}

int days_in_month(int year, int month);
bool civil_is_valid(CivilDate date);
int64_t days_from_civil(CivilDate date);
CivilDate civil_from_days(int64_t days);
// Monday is 0.
int weekday_of(int64_t days);
// From 1.
int day_of_year(int64_t days);
// In English: January is 1, and Monday 0. The first three letters are the short form.
const char *month_name(int month);
const char *weekday_name(int weekday);
// The same day of the month, or the month's last when it is shorter.
int64_t days_add_months(int64_t days, int64_t months);

// What a cast accepts: "2026", "2026-3", "2026-03-04", and then anything after a space or a T.
bool date_parse(Bytes text, int64_t *days);
// Gives the time as written, and in `zone` whatever follows it ("Z", "+01:00", "Europe/Oslo").
bool timestamp_parse(Bytes text, int64_t *micros, Bytes *zone);
// Reads a zone that is a fixed offset: "Z", "UTC", "+01", "-0530", "GMT+1:00".
bool zone_offset_parse(Bytes zone, int64_t *offset_micros);

void date_format(Buffer *out, int64_t days);
// "2026-03-04 05:06:07.5": the fraction has no trailing zeros.
void timestamp_format(Buffer *out, int64_t micros);
// ".5" for 500,000, and nothing for 0.
void fraction_format(Buffer *out, int64_t micros);
