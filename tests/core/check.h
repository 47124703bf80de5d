// The whole test harness. A test program defines `static void name(void)` functions that use the
// CHECK macros, and ends with TESTS(TEST(name), TEST(other)).
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*run)(void);
} Test;

// The one mutable global: it spares every test and helper a context argument.
static int failed_checks;

__attribute__((format(printf, 4, 5))) static inline bool
check_that(bool holds, const char *file, int line, const char *format, ...) {
    if (holds)
        return true;
    failed_checks++;
    va_list args;
    va_start(args, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    return false;
}

static inline bool check_text(const char *got, const char *expected, const char *file, int line) {
    bool same = got && expected ? strcmp(got, expected) == 0 : got == expected;
    return check_that(same, file, line, "got «%s», expected «%s»", got ? got : "(NULL)",
                      expected ? expected : "(NULL)");
}

static inline int run_tests(const Test *tests, int count) {
    int failed = 0;
    for (int i = 0; i < count; i++) {
        failed_checks = 0;
        tests[i].run();
        if (failed_checks) {
            fprintf(stderr, "FAILED %s\n", tests[i].name);
            failed++;
        }
    }
    printf("%d passed, %d failed\n", count - failed, failed);
    return failed != 0;
}

// A failed check fails its test, which goes on. Each gives whether it held, so that a loop can
// stop.
#define CHECK(condition) check_that((condition), __FILE__, __LINE__, "not true: %s", #condition)
#define CHECK_TEXT(got, expected) check_text(got, expected, __FILE__, __LINE__)
// With a printf message, for property tests to show the input that failed.
#define CHECK_THAT(condition, ...) check_that((condition), __FILE__, __LINE__, __VA_ARGS__)

#define TEST(function) ((Test){#function, function})
#define TESTS(...)                                                    \
    int main(void) {                                                  \
        const Test tests[] = {__VA_ARGS__};                           \
        return run_tests(tests, (int)(sizeof tests / sizeof *tests)); \
    }
