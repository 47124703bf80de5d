#include "base/calendar.h"

#include "base/text.h"

#include <stdlib.h>

// The calendar repeats every 400 years. Counting from 1 March puts each leap day last.
enum { DAYS_PER_ERA = 146097, DAYS_FROM_MARCH_0000 = 719468, LARGEST_OFFSET_HOURS = 18 };

int days_in_month(int year, int month) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return lengths[month - 1] + (month == 2 && leap);
}

bool civil_is_valid(CivilDate date) {
    return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
           date.day <= days_in_month(date.year, date.month);
}

static int64_t days_before_year(int64_t year) {
    return year * 365 + floor_divide(year, 4) - floor_divide(year, 100) + floor_divide(year, 400);
}

// Month lengths from March run in a pattern of 153 days to five months.
static int days_before_month(int months_since_march) {
    return (153 * months_since_march + 2) / 5;
}

int64_t days_from_civil(CivilDate date) {
    return days_before_year((int64_t)date.year - (date.month < 3)) +
           days_before_month((date.month + 9) % 12) + date.day - 1 - DAYS_FROM_MARCH_0000;
}

CivilDate civil_from_days(int64_t days) {
    days += DAYS_FROM_MARCH_0000;
    int64_t year = floor_divide(days * 400, DAYS_PER_ERA) + 1;
    while (days_before_year(year) > days)
        year--;
    int since_march = (int)(days - days_before_year(year));
    int months = (5 * since_march + 2) / 153, month = (months + 2) % 12 + 1;
    return (CivilDate){(int)year + (month < 3), month, since_march - days_before_month(months) + 1};
}

int weekday_of(int64_t days) {
    return (int)floor_modulo(days + 3, 7);
}

int day_of_year(int64_t days) {
    return (int)(days - days_from_civil((CivilDate){civil_from_days(days).year, 1, 1})) + 1;
}

const char *month_name(int month) {
    static const char *const names[] = {"January",   "February", "March",    "April",
                                        "May",       "June",     "July",     "August",
                                        "September", "October",  "November", "December"};
    return names[month - 1];
}

const char *weekday_name(int weekday) {
    static const char *const names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};
    return names[weekday];
}

int64_t days_add_months(int64_t days, int64_t months) {
    CivilDate date = civil_from_days(days);
    months += (int64_t)date.year * 12 + date.month - 1;
    date.year = (int)floor_divide(months, 12);
    date.month = (int)floor_modulo(months, 12) + 1;
    date.day = MIN(date.day, days_in_month(date.year, date.month));
    return days_from_civil(date);
}

static bool skip(Bytes *text, char expected) {
    if (!text->length || text->at[0] != expected)
        return false;
    text->at++, text->length--;
    return true;
}

static bool read_digits(Bytes *text, size_t fewest, size_t most, int *number) {
    size_t count = 0;
    *number = 0;
    for (; count < text->length && is_digit(text->at[count]); count++) {
        if (count == most)
            return false;
        *number = *number * 10 + (text->at[count] - '0');
    }
    text->at += count, text->length -= count;
    return count >= fewest;
}

// Only a date with all three parts may be followed by more text.
static bool read_date(Bytes *text, size_t year_digits, int64_t *days) {
    bool negative = skip(text, '-');
    if (!negative)
        skip(text, '+');
    CivilDate date = {0, 1, 1};
    if (!read_digits(text, 4, year_digits, &date.year))
        return false;
    if (text->length && !(skip(text, '-') && read_digits(text, 1, 2, &date.month)))
        return false;
    if (text->length && !(skip(text, '-') && read_digits(text, 1, 2, &date.day)))
        return false;
    date.year = negative ? -date.year : date.year;
    if (!civil_is_valid(date))
        return false;
    *days = days_from_civil(date);
    return !text->length || skip(text, ' ') || skip(text, 'T');
}

bool date_parse(Bytes text, int64_t *days) {
    text = bytes_trim(text);
    return read_date(&text, 7, days) && *days == (int32_t)*days;
}

// Digits past the sixth are dropped, not rounded.
static int64_t read_fraction(Bytes *text) {
    int64_t micros = 0, place = MICROS_PER_SECOND;
    for (; text->length && is_digit(text->at[0]); text->at++, text->length--) {
        place /= 10;
        micros += place * (text->at[0] - '0');
    }
    return micros;
}

// Only a time with seconds may be followed by a zone.
static bool read_time(Bytes *text, int64_t *micros) {
    int hour, minute = 0, second = 0;
    if (!read_digits(text, 1, 2, &hour))
        return false;
    if (text->length && !(skip(text, ':') && read_digits(text, 1, 2, &minute)))
        return false;
    if (text->length && !(skip(text, ':') && read_digits(text, 1, 2, &second)))
        return false;
    *micros = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + second * MICROS_PER_SECOND +
              (skip(text, '.') ? read_fraction(text) : 0);
    return hour < 24 && minute < 60 && second < 60;
}

bool timestamp_parse(Bytes text, int64_t *micros, Bytes *zone) {
    text = bytes_trim(text);
    int64_t days, time = 0;
    if (!read_date(&text, 6, &days))
        return false;
    if ((text.length || text.at[-1] == 'T') && !read_time(&text, &time))
        return false;
    *zone = bytes_trim(text);
    __int128 total = (__int128)days * MICROS_PER_DAY + time;
    *micros = (int64_t)total;
    return total == *micros;
}

bool zone_offset_parse(Bytes zone, int64_t *offset_micros) {
    *offset_micros = 0;
    if (bytes_equal(zone, bytes_of("Z")))
        return true;
    static const char *const prefixes[] = {"UTC", "GMT", "UT"};
    for (int i = 0; i < COUNT(prefixes); i++) {
        size_t length = strlen(prefixes[i]);
        if (zone.length >= length && !memcmp(zone.at, prefixes[i], length)) {
            zone.at += length, zone.length -= length;
            if (!zone.length)
                return true;
            break;
        }
    }
    int sign = skip(&zone, '-') ? -1 : skip(&zone, '+') ? 1 : 0, hour, minute = 0, second = 0;
    size_t before = zone.length;
    if (!sign || !read_digits(&zone, 1, 6, &hour))
        return false;
    size_t digits = before - zone.length;
    if (digits == 6)
        second = hour % 100, hour /= 100;
    if (digits == 6 || digits == 4)
        minute = hour % 100, hour /= 100;
    else if (digits > 2 || (skip(&zone, ':') && !read_digits(&zone, 1, 2, &minute)) ||
             (skip(&zone, ':') && !read_digits(&zone, 2, 2, &second)))
        return false;
    int64_t size = hour * MICROS_PER_HOUR + minute * MICROS_PER_MINUTE + second * MICROS_PER_SECOND;
    *offset_micros = sign * size;
    return !zone.length && minute < 60 && second < 60 &&
           size <= LARGEST_OFFSET_HOURS * MICROS_PER_HOUR;
}

static void add_two_digits(Buffer *out, char separator, int64_t number) {
    char text[] = {separator, (char)('0' + number / 10), (char)('0' + number % 10)};
    buffer_append(out, text, sizeof text);
}

void date_format(Buffer *out, int64_t days) {
    CivilDate date = civil_from_days(days);
    if (date.year >= 1000 && date.year <= 9999)
        buffer_add_integer(out, date.year);
    else
        buffer_printf(out, "%s%04d",
                      date.year < 0      ? "-"
                      : date.year > 9999 ? "+"
                                         : "",
                      abs(date.year));
    add_two_digits(out, '-', date.month);
    add_two_digits(out, '-', date.day);
}

void fraction_format(Buffer *out, int64_t micros) {
    if (micros)
        buffer_add_char(out, '.');
    for (int64_t place = MICROS_PER_SECOND / 10; micros; micros %= place, place /= 10)
        buffer_add_char(out, (char)('0' + micros / place));
}

void timestamp_format(Buffer *out, int64_t micros) {
    int64_t time = floor_modulo(micros, MICROS_PER_DAY);
    date_format(out, floor_divide(micros, MICROS_PER_DAY));
    add_two_digits(out, ' ', time / MICROS_PER_HOUR);
    add_two_digits(out, ':', time / MICROS_PER_MINUTE % 60);
    add_two_digits(out, ':', time / MICROS_PER_SECOND % 60);
    fraction_format(out, time % MICROS_PER_SECOND);
}
