// Properties of time zones and date patterns. tests/sql/ has the warehouse's own answers.
#include "base/calendar.h"
#include "base/date_pattern.h"
#include "base/digest.h"
#include "base/zone.h"
#include "check.h"

static int64_t start_of(int year, int month, int day) {
    return days_from_civil((CivilDate){year, month, day}) * MICROS_PER_DAY;
}

static int64_t random_moment(uint64_t *random, int first_year, int last_year) {
    int64_t start = start_of(first_year, 1, 1);
    return start + (int64_t)(random_next(random) % (uint64_t)(start_of(last_year, 12, 31) - start));
}

// When the clocks show a time twice, it stands for the earlier instant.
static void clock_times_lead_back_to_their_instant(void) {
    static const char *const names[] = {"America/New_York", "Australia/Lord_Howe", "Europe/Dublin",
                                        "Africa/Casablanca", "-03:30"};
    for (int i = 0; i < COUNT(names); i++) {
        Zone zone;
        if (!CHECK(zone_find(bytes_of(names[i]), &zone) == ZONE_FOUND))
            continue;
        int repeated = 0;
        for (int64_t at = start_of(2024, 1, 1); at < start_of(2025, 1, 1);
             at += MICROS_PER_HOUR / 2) {
            int64_t offset, back, again;
            bool known = zone_offset_at(&zone, at, &offset) &&
                         zone_offset_of_local(&zone, at + offset, &back) &&
                         zone_offset_at(&zone, at + offset - back, &again);
            if (!CHECK_THAT(known && back >= offset && again == back, "%s at %lld", names[i],
                            (long long)at))
                break;
            repeated += back != offset;
        }
        CHECK_THAT((repeated > 0) == (zone.region[0] != '\0'), "%s", names[i]);
    }
}

static void the_cache_changes_no_answer(void) {
    Arena arena = {0};
    Zone plain;
    CHECK(zone_find(bytes_of("Europe/London"), &plain) == ZONE_FOUND);
    Zone cached = plain;
    zone_add_cache(&arena, &cached);
    uint64_t random = 5;
    for (int i = 0; i < 20000; i++) {
        int64_t at = i ? random_moment(&random, 1900, 2100) : 0, expected, got;
        if (!CHECK_THAT(zone_offset_at(&plain, at, &expected) &&
                            zone_offset_at(&cached, at, &got) && got == expected,
                        "%lld", (long long)at))
            break;
    }
    arena_free(&arena);
}

static void disputed_history_is_not_computed(void) {
    Zone oslo, tokyo;
    int64_t offset;
    CHECK(zone_find(bytes_of("Europe/Oslo"), &oslo) == ZONE_FOUND);
    CHECK(zone_find(bytes_of("Asia/Tokyo"), &tokyo) == ZONE_FOUND);
    CHECK(!zone_offset_at(&oslo, start_of(1960, 7, 1), &offset));
    CHECK(zone_offset_at(&oslo, start_of(1970, 7, 1), &offset) && offset == MICROS_PER_HOUR);
    CHECK(zone_offset_at(&tokyo, start_of(1960, 7, 1), &offset) && offset == 9 * MICROS_PER_HOUR);
    CHECK(!zone_offset_of_local(&tokyo, INT64_MAX, &offset));
}

static void only_regions_are_zones(void) {
    static const char *const names[] = {"",       "Europe",    "Europe/",  "Europe/../UTC",
                                        "/UTC",   "posix/UTC", "zone.tab", "europe/oslo",
                                        "Factory"};
    for (int i = 0; i < COUNT(names); i++)
        CHECK_THAT(zone_find(bytes_of(names[i]), &(Zone){0}) == ZONE_UNKNOWN, "%s", names[i]);
}

static void patterns_read_what_they_write(void) {
    static const char *const patterns[] = {
        "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", "yyyyMMddHHmmss.SSSSSSSSS",
        "MMMM d, y G h:m:s.SSSSSS a",      "D yyyy k[:mm[:ss]] SSSSSS Z",
        "d MMM yyy K a m s SSSSSS VV",
    };
    Arena arena = {0};
    uint64_t random = 7;
    for (int i = 0; i < 2000; i++) {
        arena_reset(&arena);
        const char *text = patterns[i % COUNT(patterns)];
        const DatePattern *pattern =
            date_pattern_compile(&arena, bytes_of(text), true, &(Error){.arena = &arena});
        int64_t moment = random_moment(&random, -500, 9999), back;
        Buffer out = {.arena = &arena};
        date_pattern_write(&out, pattern, moment);
        if (!CHECK_THAT(date_pattern_read(pattern, buffer_bytes(&out), false, &back) ==
                                PATTERN_READ &&
                            back == moment,
                        "%s by %s", buffer_text(&out), text))
            break;
    }
    arena_free(&arena);
}

TESTS(TEST(clock_times_lead_back_to_their_instant), TEST(the_cache_changes_no_answer),
      TEST(disputed_history_is_not_computed), TEST(only_regions_are_zones),
      TEST(patterns_read_what_they_write))
