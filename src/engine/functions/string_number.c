// Numbers to text and back in a format: to_char, to_number and format_number.
#include "engine/functions/numeric_digits.h"
#include "engine/functions/string_tools.h"
#include "sql/number_format.h"

#include <math.h>

// A sign stands right after the last digit, before any padding.
static void add_sign(Buffer *out, char sign) {
    buffer_add_char(out, sign);
    for (size_t at = out->length - 1; at && out->at[at - 1] == ' '; at--)
        out->at[at] = ' ', out->at[at - 1] = sign;
}

// Padding goes before a leading sign.
static void add_padding(Buffer *out) {
    buffer_add_char(out, ' ');
    for (size_t at = out->length - 1; at && is_one_of(out->at[at - 1], "+-<"); at--)
        out->at[at] = out->at[at - 1], out->at[at - 1] = ' ';
}

static void add_sign_in_style(Buffer *out, SignStyle style, bool is_negative) {
    if (style && is_negative)
        add_sign(out, style == SIGN_BRACKETS ? '>' : '-');
    else if (style == SIGN_ALWAYS)
        add_sign(out, '+');
    else
        buffer_add(out, style == SIGN_BRACKETS ? "  " : style ? " " : "");
}

// A group of the format that starts with 0 is filled with zeros; any other, with spaces.
static void add_whole_part(Buffer *out, const NumberFormat *format, Bytes digits, bool overflows) {
    size_t left = (size_t)format->whole_digits;
    bool fills_zeros = false;
    for (size_t i = 0; i < format->whole.length; i++) {
        const char *at = &format->whole.at[i];
        if (!is_digit(*at)) {
            if (out->length && is_digit(out->at[out->length - 1]))
                buffer_add_char(out, ',');
            else
                add_padding(out);
            continue;
        }
        fills_zeros = i && is_digit(at[-1]) ? fills_zeros : *at == '0';
        if (overflows || left <= digits.length || fills_zeros)
            buffer_add_char(out, overflows               ? '#'
                                 : left <= digits.length ? digits.at[digits.length - left]
                                                         : '0');
        else
            add_padding(out);
        left--;
    }
}

static Value to_char(Call *call, const Value *args) {
    NumberFormat format;
    number_format_parse(args[1].bytes, &format); // The checker has accepted it.
    Digits digits = digits_of(call->arena, decimal_from_exact(call->types[0], args[0]));
    bool is_negative = args[0].units < 0;
    bool overflows = digits.whole.length > (size_t)format.whole_digits ||
                     digits.fraction.length > (size_t)format.scale;
    Buffer out = {call->arena};
    buffer_add(&out, is_negative && format.after == SIGN_BRACKETS ? "<" : "");
    add_sign_in_style(&out, format.before, is_negative);
    buffer_add(&out, format.has_dollar ? "$" : "");
    add_whole_part(&out, &format, digits.whole, overflows);
    if (format.has_point) {
        if (out.length && out.at[out.length - 1] == ' ')
            out.at[out.length - 1] = '0';
        buffer_add_char(&out, format.scale ? '.' : ' ');
    }
    if (overflows)
        buffer_fill(&out, '#', (size_t)format.scale);
    else
        add_fraction(&out, digits.fraction, (size_t)format.scale);
    add_sign_in_style(&out, format.after, is_negative);
    return buffer_value(&out);
}

static bool take_sign(Bytes *text, SignStyle style) {
    if (style == SIGN_ALWAYS && take_prefix(text, "+"))
        return false;
    return (style == SIGN_ALWAYS || style == SIGN_MINUS) && take_prefix(text, "-");
}

// Takes the last group off the text, and counts its digits.
static size_t take_last_group(Bytes *text, bool *has_more) {
    size_t count = 0;
    while (text->length && !is_one_of(text->at[text->length - 1], ",gG"))
        count += is_digit(text->at[--text->length]);
    text->length -= (*has_more = text->length != 0);
    return count;
}

// Groups are compared from the right. One that starts with 0 in the format must be full.
static bool fits_groups(Bytes given, Bytes format) {
    bool has_more_given = true, has_more = true;
    while (has_more) {
        const char *end = format.at + format.length;
        size_t most = take_last_group(&format, &has_more),
               count = take_last_group(&given, &has_more_given);
        if (count > most || (count < most && *(end - most) == '0'))
            return false;
    }
    return !has_more_given;
}

// Takes digits, commas and spaces, and adds the digits alone to `out`.
static Bytes take_digits(Bytes *text, Buffer *out) {
    Bytes taken = {text->at, 0};
    for (; text->length && is_one_of(text->at[0], "0123456789, \t\n\v\f\r"); taken.length++) {
        buffer_append(out, text->at, is_digit(text->at[0]));
        *text = bytes_from(*text, 1);
    }
    return taken;
}

static bool read_number(Call *call, Bytes text, const NumberFormat *format, Int128 *units) {
    Buffer plain = {call->arena};
    buffer_add(&plain, "0");
    bool is_bracketed = format->after == SIGN_BRACKETS && take_prefix(&text, "<");
    bool is_negative = take_sign(&text, format->before);
    if ((format->has_dollar && !take_prefix(&text, "$")) ||
        (format->whole_digits && !fits_groups(take_digits(&text, &plain), format->whole)))
        return false;
    if (format->has_point && take_prefix(&text, "."))
        buffer_add(&plain, ".");
    size_t before = plain.length;
    if (format->scale && (bytes_find(take_digits(&text, &plain), bytes_of(","), 0) != NOWHERE ||
                          plain.length - before > (size_t)format->scale))
        return false;
    if (is_bracketed && !take_prefix(&text, ">"))
        return false;
    is_negative ^= take_sign(&text, format->after) || is_bracketed;
    bool has_digits = plain.length > before || (before > 1 && is_digit(plain.at[1]));
    if (text.length || !has_digits ||
        decimal_parse(buffer_bytes(&plain), format->scale, units) != DECIMAL_READ)
        return false;
    if (!decimal_fits(*units, format->whole_digits + format->scale))
        call_fail(call, UNSUPPORTED,
                  "The warehouse fails on digits before the point when the format has none.");
    *units *= is_negative ? -1 : 1;
    return true;
}

static Value to_number(Call *call, const Value *args) {
    NumberFormat format;
    number_format_parse(args[1].bytes, &format);
    Int128 units;
    if (read_number(call, args[0].bytes, &format, &units))
        return decimal_value(units);
    return call_fail(call, "INVALID_FORMAT",
                     "%s doesn't fit the format %s. Use try_to_number to get NULL instead.",
                     call_show(call, call->types[0], args[0]),
                     call_show(call, call->types[1], args[1]));
}

// A pattern of java.text.DecimalFormat.
typedef struct {
    Bytes prefix, suffix;
    size_t least_whole, group, least_places, most_places;
    bool keeps_point;
} Pattern;

enum { MOST_PLACES_OF_DOUBLE = 340 };

static size_t take_run(Bytes *text, const char *characters, bool wanted) {
    size_t length = 0;
    while (length < text->length && is_one_of(text->at[length], characters) == wanted)
        length++;
    *text = bytes_from(*text, length);
    return length;
}

// Takes digits of one kind and the commas among them. Returns the count of digits.
static size_t take_whole_run(Bytes *text, const char *digit, const char **last_comma) {
    size_t count = 0;
    for (;; *last_comma = text->at) {
        count += take_run(text, digit, true);
        if (!take_prefix(text, ","))
            return count;
    }
}

// pattern = prefix {"#" | ","} {"0" | ","} ["." {"0"} {"#"}] suffix
static bool take_pattern(Bytes *text, Pattern *pattern) {
    const char *last_comma = NULL;
    *pattern = (Pattern){.prefix = *text};
    pattern->prefix.length = take_run(text, "#0,.;", false);
    size_t optional = take_whole_run(text, "#", &last_comma);
    pattern->least_whole = take_whole_run(text, "0", &last_comma);
    pattern->group = last_comma ? (size_t)(text->at - last_comma) : 0;
    bool has_point = take_prefix(text, ".");
    pattern->least_places = has_point ? take_run(text, "0", true) : 0;
    pattern->most_places = pattern->least_places + (has_point ? take_run(text, "#", true) : 0);
    size_t whole = optional + pattern->least_whole;
    pattern->keeps_point = has_point && (!whole || !pattern->most_places);
    // With a point and no 0 at all, the # beside the point counts as one.
    if (has_point && !pattern->least_whole && !pattern->least_places)
        *(optional ? &pattern->least_whole : &pattern->least_places) = 1;
    pattern->suffix = *text;
    pattern->suffix.length = take_run(text, "#0,.;", false);
    return whole + pattern->most_places && (!last_comma || pattern->group) &&
           !(pattern->suffix.length && pattern->suffix.at[0] == 'E');
}

static bool holds(Bytes text, const char *part) {
    return bytes_find(text, bytes_of(part), 0) != NOWHERE;
}

// Halves go to the even digit, judged by the double's exact value rather than its shortest digits.
static Decimal rounded_double(Call *call, double x, int places) {
    Decimal number = decimal_from_double(fabs(x));
    if (number.scale <= places)
        return number;
    // Java rounds a lone 5 down when it would print with an exponent, as 5.0E-4 does.
    if (number.units == 50 && number.scale == places + 2 && fabs(x) < 1e-3)
        return (Decimal){0};
    number = (Decimal){0, places};
    for (const char *at = arena_printf(call->arena, "%.*f", places, fabs(x)); *at; at++)
        number.units = is_digit(*at) ? number.units * 10 + (*at - '0') : number.units;
    return number;
}

static void add_in_pattern(Call *call, Buffer *out, Value value, const Pattern *pattern,
                           bool is_percent) {
    int places = (int)MIN(pattern->most_places, MOST_PLACES_OF_DOUBLE);
    size_t least_places = pattern->least_places;
    Decimal number;
    if (is_floating(call->types[0])) {
        double x = is_percent ? value.real * 100 : value.real;
        if (isinf(x)) {
            buffer_add(out, "∞");
            return;
        }
        number = rounded_double(call, x, places);
    } else {
        number = decimal_from_exact(call->types[0], value);
        number.scale -= is_percent * 2;
        number = decimal_rounded(number, places, ROUND_HALF_EVEN);
    }
    if (call->types[0]->kind != TYPE_DECIMAL)
        least_places = MIN(least_places, MOST_PLACES_OF_DOUBLE);
    Digits digits = digits_of(call->arena, number);
    bool has_places = least_places || digits.fraction.length;
    add_grouped(out, digits.whole, MAX(pattern->least_whole, !has_places), pattern->group);
    buffer_add(out, has_places || pattern->keeps_point ? "." : "");
    add_fraction(out, digits.fraction, least_places);
}

static Value format_number(Call *call, const Value *args) {
    Pattern pattern = {.least_whole = 1, .group = 3}, negative = pattern;
    if (call->types[1]->kind == TYPE_INT) {
        if (args[1].integer < 0 || !call_has_room(call, (uint64_t)args[1].integer))
            return NULL_VALUE;
        pattern.least_places = pattern.most_places = (size_t)args[1].integer;
    } else if (args[1].bytes.length) {
        Bytes text = args[1].bytes, rest = text;
        if (!take_pattern(&rest, &pattern) ||
            (take_prefix(&rest, ";") && !take_pattern(&rest, &negative)) || rest.length ||
            holds(text, "'") || holds(text, "¤") || holds(text, "‰") ||
            (holds(pattern.prefix, "%") && holds(pattern.suffix, "%")) || holds(text, "%%"))
            return call_fail(
                call, UNSUPPORTED,
                "The preview can't format a number as %s. It knows #, 0, commas, a point and %%.",
                call_show(call, call->types[1], args[1]));
    }
    bool is_real = is_floating(call->types[0]);
    if (is_real && isnan(args[0].real))
        return text_value("NaN");
    bool is_negative =
        is_real ? signbit(args[0].real) : decimal_from_exact(call->types[0], args[0]).units < 0;
    bool has_own_negative = negative.prefix.at && !(bytes_equal(negative.prefix, pattern.prefix) &&
                                                    bytes_equal(negative.suffix, pattern.suffix));
    const Pattern *affixes = is_negative && has_own_negative ? &negative : &pattern;
    Buffer out = {call->arena};
    buffer_add(&out, is_negative && !has_own_negative ? "-" : "");
    buffer_add_bytes(&out, affixes->prefix);
    add_in_pattern(call, &out, args[0], &pattern,
                   holds(pattern.prefix, "%") || holds(pattern.suffix, "%"));
    buffer_add_bytes(&out, affixes->suffix);
    return buffer_value(&out);
}

static const Implementation rows[] = {
    {"to_char", to_char, NEVER_FAILS},
    {"to_number", to_number},
    {"try_to_number", to_number, NULL_ON_FAILURE},
    {"format_number", format_number},
};

IMPLEMENTATIONS(string_number_implementations, rows);
