// format_string: templates as java.util.Formatter fills them.
#include "engine/functions/numeric_digits.h"
#include "engine/functions/string_tools.h"

#include <math.h>

enum { ABSENT = -1, USUAL_PRECISION = 6, LARGEST_NUMBER = 1 << 29 };

// %[index$][flags][width][.precision]conversion
typedef struct {
    int index, width, precision;
    char flags[9]; // each at most once
    char conversion;
    bool is_upper;
} Specifier;

static bool has(const Specifier *specifier, char flag) {
    return strchr(specifier->flags, flag);
}

static int take_count(Bytes *text) {
    int64_t number = ABSENT;
    for (; text->length && is_digit(text->at[0]); *text = bytes_from(*text, 1))
        number = MIN(MAX(number, 0) * 10 + text->at[0] - '0', LARGEST_NUMBER);
    return (int)number;
}

static bool is_allowed(const Specifier *s) {
    static const struct {
        const char *conversions, *flags;
        bool takes_precision;
    } rules[] = {
        {"sSbB", "<-", true},    {"cC%", "<-"},           {"d", "<-+ 0,("},        {"oxX", "<-#0"},
        {"eE", "<-#+ 0(", true}, {"f", "<-#+ 0,(", true}, {"gG", "<-+ 0,(", true},
    };
    if ((has(s, '-') && has(s, '0')) || (has(s, '+') && has(s, ' ')) || !s->index ||
        ((has(s, '-') || has(s, '0')) && s->width == ABSENT))
        return false;
    for (int i = 0; i < COUNT(rules); i++)
        if (is_one_of(s->conversion, rules[i].conversions))
            return !s->flags[strspn(s->flags, rules[i].flags)] &&
                   (rules[i].takes_precision || s->precision == ABSENT);
    return s->conversion == 'n' && !s->flags[0] && s->width == ABSENT && s->precision == ABSENT;
}

static bool take_specifier(Bytes *text, Specifier *s) {
    Bytes ahead = *text;
    int index = take_count(&ahead);
    *s = (Specifier){ABSENT, .precision = ABSENT};
    if (index != ABSENT && take_prefix(&ahead, "$"))
        s->index = index, *text = ahead;
    for (size_t count = 0; text->length && is_one_of(text->at[0], "-#+ 0,(<");
         *text = bytes_from(*text, 1)) {
        if (has(s, text->at[0]))
            return false;
        s->flags[count++] = text->at[0];
    }
    s->width = take_count(text);
    if ((take_prefix(text, ".") && (s->precision = take_count(text)) == ABSENT) || !text->length)
        return false;
    s->conversion = text->at[0];
    *text = bytes_from(*text, 1);
    bool is_valid = is_allowed(s);
    s->is_upper = s->conversion != ascii_lower(s->conversion);
    s->conversion = ascii_lower(s->conversion);
    return is_valid;
}

static Bytes cut_to_precision(Call *call, const Specifier *s, Bytes text) {
    Bytes rest = text;
    int left = s->precision;
    if (left == ABSENT)
        return text;
    while (left > 0 && rest.length)
        left -= utf16_units(utf8_next(&rest));
    if (left < 0)
        call_fail(call, UNSUPPORTED, "The warehouse would cut a character in half here.");
    return bytes_between(text, 0, text.length - rest.length);
}

// The sign, any zeros that fill the width, and then the digits.
static Bytes signed_text(Call *call, const Specifier *s, bool is_negative, const char *prefix,
                         Bytes digits) {
    Buffer out = {call->arena};
    bool brackets = is_negative && has(s, '(');
    buffer_add(&out, brackets      ? "("
                     : is_negative ? "-"
                     : has(s, '+') ? "+"
                     : has(s, ' ') ? " "
                                   : prefix);
    size_t length = out.length + digits.length + brackets;
    if (has(s, '0') && digits.at[0] != 'I' && (size_t)s->width > length)
        buffer_fill(&out, '0', (size_t)s->width - length);
    buffer_add_bytes(&out, digits);
    buffer_add(&out, brackets ? ")" : "");
    return buffer_bytes(&out);
}

static Bytes integer_text(Call *call, const Specifier *s, const Type *type, int64_t number) {
    Buffer out = {call->arena};
    if (s->conversion == 'd') {
        add_grouped(&out, digits_of(call->arena, (Decimal){number, 0}).whole, 1,
                    has(s, ',') ? 3 : 0);
        return signed_text(call, s, number < 0, "", buffer_bytes(&out));
    }
    int width = is_integral(type) ? 8 << (type->kind - TYPE_TINYINT)
                : type->kind == TYPE_DATE || type->kind == TYPE_YEAR_MONTH ? 32
                                                                           : 64;
    unsigned long long bits = (uint64_t)number & UINT64_MAX >> (64 - width);
    buffer_printf(&out, s->conversion == 'o' ? "%llo" : "%llx", bits);
    return signed_text(call, s, false,
                       !has(s, '#')           ? ""
                       : s->conversion == 'o' ? "0"
                                              : "0x",
                       buffer_bytes(&out));
}

static int exponent_of(Decimal number) {
    return number.units ? decimal_digits(number.units) - number.scale - 1 : 0;
}

// Java rounds the shortest digits half up, and pads them with zeros.
static Bytes real_text(Call *call, const Specifier *s, double x) {
    if (!isfinite(x))
        return isnan(x) ? bytes_of("NaN") : signed_text(call, s, x < 0, "", bytes_of("Infinity"));
    int places = s->precision == ABSENT ? USUAL_PRECISION : s->precision;
    places = s->conversion == 'g' ? MAX(places, 1) - 1 : places;
    Decimal number = decimal_from_double(x);
    number = decimal_rounded(number, places - (s->conversion == 'f' ? 0 : exponent_of(number)),
                             ROUND_HALF_UP);
    int exponent = exponent_of(number);
    bool is_scientific =
        s->conversion == 'e' || (s->conversion == 'g' && (exponent < -4 || exponent > places));
    if (is_scientific)
        number.scale += exponent;
    else if (s->conversion == 'g')
        places -= exponent;
    Digits digits = digits_of(call->arena, number);
    Buffer out = {call->arena};
    add_grouped(&out, digits.whole, 1, has(s, ',') ? 3 : 0);
    buffer_add(&out, places || has(s, '#') ? "." : "");
    add_fraction(&out, digits.fraction, (size_t)places);
    if (is_scientific)
        buffer_printf(&out, "e%+03d", exponent);
    return signed_text(call, s, signbit(x), "", buffer_bytes(&out));
}

// The formatter sees dates, times and intervals as the integers that hold them.
static bool is_held_as_integer(const Type *type) {
    return is_integral(type) || is_datetime(type) || is_interval(type);
}

static Bytes plain_text(Call *call, const Type *type, Value value) {
    Buffer out = {call->arena};
    Decimal number = type->kind == TYPE_DECIMAL ? decimal_from_exact(type, value) : (Decimal){0};
    if (decimal_digits(number.units) - number.scale - 1 < -6)
        call_fail(call, UNSUPPORTED,
                  "The preview can't format so small a DECIMAL. Cast it to STRING first.");
    value_format(&out, is_held_as_integer(type) ? type_of(TYPE_BIGINT) : type, value);
    return buffer_bytes(&out);
}

static Bytes converted(Call *call, const Specifier *s, const Type *type, Value value) {
    char conversion = s->conversion;
    if (conversion == 'b')
        return cut_to_precision(
            call, s,
            bytes_of(value.is_null || (type->kind == TYPE_BOOLEAN && !value.integer) ? "false"
                                                                                     : "true"));
    if (value.is_null || conversion == 's')
        return cut_to_precision(call, s,
                                value.is_null ? bytes_of("null") : plain_text(call, type, value));
    if (is_one_of(conversion, "dox") && is_held_as_integer(type))
        return integer_text(call, s, type, value.integer);
    if (is_one_of(conversion, "efg") && is_floating(type))
        return real_text(call, s, value.real);
    Buffer out = {call->arena};
    if (conversion == 'c' && is_integral(type) && type->kind != TYPE_BIGINT && value.integer >= 0 &&
        value.integer <= 0x10FFFF)
        utf8_add(&out,
                 value.integer >= 0xD800 && value.integer <= 0xDFFF ? '?' : (int32_t)value.integer);
    else
        call_fail(call, "INVALID_FORMAT", "%%%c can't show the %s %s. Cast it to %s, or use %%s.",
                  conversion, type_sql(call->arena, type), call_show(call, type, value),
                  is_one_of(conversion, "efg") ? "DOUBLE" : "INT");
    return buffer_bytes(&out);
}

static void add_justified(Buffer *out, const Specifier *s, Bytes text) {
    size_t width = (size_t)MAX(s->width, 0), padding = width - MIN(width, utf16_length(text));
    buffer_fill(out, ' ', has(s, '-') ? 0 : padding);
    buffer_add_bytes(out, text);
    buffer_fill(out, ' ', has(s, '-') ? padding : 0);
}

static Value bad_template(Call *call, const Value *args, const char *code, const char *problem) {
    return call_fail(call, code, "The template %s %s.", call_show(call, call->types[0], args[0]),
                     problem);
}

static Value format_string(Call *call, const Value *args) {
    if (args[0].is_null)
        return NULL_VALUE;
    Buffer out = {call->arena};
    Bytes rest = args[0].bytes;
    int in_turn = 0, index = 0;
    for (size_t at; !call->failed && (at = bytes_find(rest, bytes_of("%"), 0)) != NOWHERE;) {
        buffer_append(&out, rest.at, at);
        rest = bytes_from(rest, at + 1);
        Specifier s;
        if (!take_specifier(&rest, &s))
            return is_one_of(s.conversion, "aht")
                       ? bad_template(call, args, UNSUPPORTED,
                                      "uses %a, %h or %t, which the preview lacks")
                       : bad_template(
                             call, args, s.index ? "INVALID_FORMAT" : "INVALID_PARAMETER_VALUE",
                             "has a % that starts nothing valid. Write %% for a percent sign");
        if (!call_has_room(call,
                           (uint64_t)out.length + (uint64_t)MAX(0, MAX(s.width, s.precision))))
            return NULL_VALUE;
        Bytes text = bytes_of(s.conversion == 'n' ? "\n" : "%");
        if (!is_one_of(s.conversion, "n%")) {
            index = has(&s, '<') ? index : s.index != ABSENT ? s.index : ++in_turn;
            if (!index || index >= call->count)
                return bad_template(call, args, "INVALID_FORMAT",
                                    "needs more values than it is given");
            text = converted(call, &s, call->types[index], args[index]);
        }
        add_justified(&out, &s, s.is_upper ? text_upper(call->arena, text) : text);
    }
    buffer_add_bytes(&out, rest);
    return buffer_value(&out);
}

static const Implementation rows[] = {
    {"format_string", format_string, SEES_NULLS},
};

IMPLEMENTATIONS(string_template_implementations, rows);
