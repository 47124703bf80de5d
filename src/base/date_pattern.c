// Compiling date patterns, and writing by them.
#include "base/date_pattern.h"

#include "base/calendar.h"
#include "base/text.h"

#include <stdlib.h>

// The warehouse has a class of its own for what its older versions would have taken.
static const char *error_class(char c) {
    return strchr("GyYMLwWDdFEuecaHkKhmsSzZ]{}#", c) ? "INCONSISTENT_BEHAVIOR_CROSS_VERSION"
                                                     : "INVALID_DATETIME_PATTERN";
}

// How many times a letter may repeat; 0 for a letter that means nothing.
static int longest_run(char letter) {
    static const struct {
        const char *letters;
        int longest;
    } runs[] = {{"aF", 1},  {"dHhkKmsV", 2}, {"D", 3}, {"GMLEQqzO", 4},
                {"XxZ", 5}, {"y", 6},        {"S", 9}};
    for (int i = 0; i < COUNT(runs); i++)
        if (strchr(runs[i].letters, letter))
            return runs[i].longest;
    return 0;
}

static bool check_run(PatternPart part, bool for_reading, Error *error) {
    char letter = part.letter;
    bool is_named_offset = letter == 'O' || (letter == 'Z' && part.count == 4);
    if (strchr("gv", letter) || (for_reading && is_named_offset))
        return fail(error, UNSUPPORTED, NO_SPAN, "The preview can't use %c in a date pattern.",
                    letter);
    if (!longest_run(letter))
        return fail(error, error_class(letter), NO_SPAN,
                    "A date pattern can't use the letter %c. %s", letter,
                    letter == 'Y' ? "The year is yyyy." : "Put plain text in single quotes.");
    if (part.count > longest_run(letter) || (letter == 'V' && part.count == 1) ||
        (letter == 'O' && part.count % 3 != 1))
        return fail(error, error_class(letter), NO_SPAN,
                    "A date pattern can't have a run of %d %c.", part.count, letter);
    if (for_reading && strchr("EFQq", letter))
        return fail(error, error_class(letter), NO_SPAN,
                    "The letter %c can write a date, but not read one.", letter);
    return true;
}

// Adds the text in the quotes that open at `*at`, and moves to the closing one.
static bool add_quoted(Arena *arena, DatePattern *pattern, Bytes text, size_t *at) {
    size_t open = *at;
    while (++*at < text.length) {
        if (text.at[*at] == '\'') {
            if (*at + 1 == text.length || text.at[*at + 1] != '\'')
                break;
            ++*at;
        }
        PUSH(arena, pattern->parts, (PatternPart){.text = text.at[*at]});
    }
    if (*at == open + 1)
        PUSH(arena, pattern->parts, (PatternPart){.text = '\''});
    return *at < text.length;
}

static bool add_parts(Arena *arena, DatePattern *pattern, Bytes text, bool for_reading,
                      Error *error) {
    enum { DEEPEST_SECTION = 32 };
    int depth = 0;
    for (size_t at = 0; at < text.length; at++) {
        char c = text.at[at];
        PatternPart part = {.text = c};
        if (c == '\'') {
            if (!add_quoted(arena, pattern, text, &at))
                return fail(error, error_class(c), NO_SPAN,
                            "A quote in the date pattern isn't closed.");
            continue;
        }
        depth += (c == '[') - (c == ']');
        if (depth < 0 || c == '{' || c == '}' || c == '#')
            return fail(error, error_class(c), NO_SPAN,
                        "Put %c in single quotes in a date pattern.", c);
        if (depth > DEEPEST_SECTION)
            return fail(error, LIMIT_EXCEEDED, NO_SPAN, "This date pattern nests too deeply.");
        if (is_letter(c) || c == '[' || c == ']')
            part = (PatternPart){c, 1};
        for (; is_letter(c) && at + 1 < text.length && text.at[at + 1] == c; at++)
            part.count++;
        if (is_letter(c) && !check_run(part, for_reading, error))
            return false;
        pattern->has_era |= c == 'G';
        PUSH(arena, pattern->parts, part);
    }
    return true;
}

const DatePattern *date_pattern_compile(Arena *arena, Bytes text, bool for_reading, Error *error) {
    DatePattern *pattern = NEW(arena, DatePattern);
    return add_parts(arena, pattern, text, for_reading, error) ? pattern : NULL;
}

static void write_number(Buffer *out, int64_t number, int width) {
    for (int64_t place = 10; width > 1; width--, place *= 10)
        if (number < place)
            buffer_add_char(out, '0');
    buffer_add_integer(out, number);
}

static void write_name(Buffer *out, const char *name, int count) {
    buffer_append(out, name, count == 4 ? strlen(name) : 3);
}

static void write_year(Buffer *out, int year, int count) {
    if (count == 2) {
        write_number(out, abs(year) % 100, 2);
        return;
    }
    int overflowing = count == 4 ? 10000 : count == 5 ? 100000 : 1000000;
    buffer_add(out, year < 0 ? "-" : count >= 4 && year >= overflowing ? "+" : "");
    write_number(out, abs(year), count);
}

static void write_quarter(Buffer *out, int quarter, int count) {
    static const char *const ordinals[] = {"1st", "2nd", "3rd", "4th"};
    if (count == 4)
        buffer_printf(out, "%s quarter", ordinals[quarter - 1]);
    else
        buffer_printf(out, "%s%d", count == 3 ? "Q" : count == 2 ? "0" : "", quarter);
}

const char *pattern_part_for_utc(PatternPart part) {
    int count = part.count;
    switch (part.letter) {
    case 'X': return "Z";
    case 'x': return count == 1 ? "+00" : count % 2 ? "+00:00" : "+0000";
    case 'Z': return count == 5 ? "Z" : count == 4 ? "GMT" : "+0000";
    case 'O': return "GMT";
    default: return count == 4 ? "Coordinated Universal Time" : "UTC";
    }
}

void date_pattern_write(Buffer *out, const DatePattern *pattern, int64_t micros) {
    int64_t days = floor_divide(micros, MICROS_PER_DAY),
            time = floor_modulo(micros, MICROS_PER_DAY);
    int64_t hour = time / MICROS_PER_HOUR;
    CivilDate date = civil_from_days(days);
    bool is_ancient = pattern->has_era && date.year < 1;
    EACH(part, pattern->parts) {
        int count = part->count;
        switch (part->letter) {
        case '\0': buffer_add_char(out, part->text); break;
        case '[':
        case ']': break;
        case 'G':
            buffer_add(out, is_ancient   ? (count == 4 ? "Before Christ" : "BC")
                            : count == 4 ? "Anno Domini"
                                         : "AD");
            break;
        case 'y': write_year(out, is_ancient ? 1 - date.year : date.year, count); break;
        case 'Q':
        case 'q': write_quarter(out, (date.month + 2) / 3, count); break;
        case 'M':
        case 'L':
            if (count > 2)
                write_name(out, month_name(date.month), count);
            else
                write_number(out, date.month, count);
            break;
        case 'd': write_number(out, date.day, count); break;
        case 'D': write_number(out, day_of_year(days), count); break;
        case 'F': write_number(out, (date.day - 1) % 7 + 1, count); break;
        case 'E': write_name(out, weekday_name(weekday_of(days)), count); break;
        case 'a': buffer_add(out, hour < 12 ? "AM" : "PM"); break;
        case 'H': write_number(out, hour, count); break;
        case 'k': write_number(out, hour ? hour : 24, count); break;
        case 'K': write_number(out, hour % 12, count); break;
        case 'h': write_number(out, (hour + 11) % 12 + 1, count); break;
        case 'm': write_number(out, time / MICROS_PER_MINUTE % 60, count); break;
        case 's': write_number(out, time / MICROS_PER_SECOND % 60, count); break;
        case 'S':
            write_number(out, time % MICROS_PER_SECOND * 1000, 9);
            out->length -= (size_t)(9 - count);
            break;
        default: buffer_add(out, pattern_part_for_utc(*part)); break;
        }
    }
}
