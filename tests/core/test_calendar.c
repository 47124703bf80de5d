// The calendar against counting days one by one.
#include "check.h"

#include "base/calendar.h"

static CivilDate day_after(CivilDate date) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    bool is_leap = date.year % 4 == 0 && (date.year % 100 != 0 || date.year % 400 == 0);
    if (date.day < lengths[date.month - 1] + (is_leap && date.month == 2))
        return (CivilDate){date.year, date.month, date.day + 1};
    return date.month < 12 ? (CivilDate){date.year, date.month + 1, 1}
                           : (CivilDate){date.year + 1, 1, 1};
}

// 1 January 1600 was a Saturday, 135,140 days before 1970.
static void every_day_of_800_years_follows_the_last(void) {
    CivilDate date = {1600, 1, 1};
    for (int64_t days = -135140, weekday = 5; date.year < 2400;
         days++, weekday = (weekday + 1) % 7) {
        CivilDate found = civil_from_days(days);
        if (!CHECK_THAT(!memcmp(&found, &date, sizeof date) && days_from_civil(date) == days &&
                            weekday_of(days) == weekday,
                        "%d-%d-%d", date.year, date.month, date.day))
            return;
        date = day_after(date);
    }
}

static void adding_months_stays_inside_the_month(void) {
    int64_t january = days_from_civil((CivilDate){2024, 1, 31});
    CHECK(days_add_months(january, 1) == days_from_civil((CivilDate){2024, 2, 29}));
    CHECK(days_add_months(january, 13) == days_from_civil((CivilDate){2025, 2, 28}));
    CHECK(days_add_months(january, -2) == days_from_civil((CivilDate){2023, 11, 30}));
}

static void times_read_back_from_their_text(void) {
    const int64_t end = 3000000 * MICROS_PER_DAY;
    Buffer text = {0};
    for (int64_t micros = -end; micros < end; micros += end / 5000 + 123457) {
        int64_t again;
        Bytes zone;
        text.length = 0;
        timestamp_format(&text, micros);
        if (!CHECK_THAT(timestamp_parse(buffer_bytes(&text), &again, &zone) && again == micros &&
                            !zone.length,
                        "%s", buffer_text(&text)))
            break;
    }
    buffer_free(&text);
}

TESTS(TEST(every_day_of_800_years_follows_the_last), TEST(adding_months_stays_inside_the_month),
      TEST(times_read_back_from_their_text))
