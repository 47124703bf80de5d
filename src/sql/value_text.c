// Values to and from text, by the rules of CAST.
#include "base/calendar.h"
#include "base/floating.h"
#include "base/text.h"
#include "base/zone.h"
#include "sql/interval.h"
#include "sql/value.h"

static void format_items(Buffer *out, const Type *type, Value value, const char *brackets) {
    buffer_add_char(out, brackets[0]);
    for (size_t i = 0; i < value.count; i++) {
        buffer_add(out, i ? ", " : "");
        if (type->kind == TYPE_MAP) {
            value_format(out, map_key_type(type), value.items[i].items[0]);
            buffer_add(out, " -> ");
            value_format(out, map_value_type(type), value.items[i].items[1]);
        } else {
            value_format(out, item_type(type, i), value.items[i]);
        }
    }
    buffer_add_char(out, brackets[1]);
}

void value_format(Buffer *out, const Type *type, Value value) {
    switch (value.is_null ? TYPE_NULL : type->kind) {
    case TYPE_NULL: buffer_add(out, "null"); break;
    case TYPE_BOOLEAN: buffer_add(out, value.integer ? "true" : "false"); break;
    case TYPE_TINYINT:
    case TYPE_SMALLINT:
    case TYPE_INT:
    case TYPE_BIGINT: buffer_add_integer(out, value.integer); break;
    case TYPE_DECIMAL: decimal_format(out, (Decimal){value.units, type->scale}); break;
    case TYPE_FLOAT:
    case TYPE_DOUBLE: floating_format(out, value.real, type->kind == TYPE_FLOAT); break;
    case TYPE_STRING:
    case TYPE_BINARY:
    case TYPE_OTHER: buffer_append(out, value.bytes.at, value.bytes.length); break;
    case TYPE_DATE: date_format(out, value.integer); break;
    case TYPE_TIMESTAMP_NTZ:
    case TYPE_TIMESTAMP: timestamp_format(out, value.integer); break;
    case TYPE_YEAR_MONTH:
    case TYPE_DAY_TIME: interval_format(out, type, value.integer); break;
    case TYPE_CALENDAR_INTERVAL: calendar_interval_format(out, value); break;
    case TYPE_ARRAY: format_items(out, type, value, "[]"); break;
    case TYPE_MAP:
    case TYPE_STRUCT: format_items(out, type, value, "{}"); break;
    }
}

const char *value_text(Arena *arena, const Type *type, Value value) {
    Buffer out = {.arena = arena};
    value_format(&out, type, value);
    return buffer_text(&out);
}

static Reading well_formed(bool read) {
    return read ? READ_OK : READ_MALFORMED;
}

static Reading parse_boolean(Bytes text, Value *out) {
    static const char *const words[] = {"false", "true", "f", "t", "no", "yes", "n", "y", "0", "1"};
    for (int i = 0; i < COUNT(words); i++) {
        if (bytes_spell(text, words[i])) {
            out->integer = i % 2;
            return READ_OK;
        }
    }
    return READ_MALFORMED;
}

static Reading parse_integer(const Type *type, Bytes text, Value *out) {
    size_t at = text.length && (text.at[0] == '-' || text.at[0] == '+');
    if (at == text.length)
        return READ_MALFORMED;
    uint64_t size = 0;
    for (; at < text.length; at++) {
        if (!is_digit(text.at[at]) || size > INT64_MAX / 10)
            return READ_MALFORMED;
        size = size * 10 + (uint64_t)(text.at[at] - '0');
    }
    Int128 number = text.at[0] == '-' ? -(Int128)size : (Int128)size;
    out->integer = (int64_t)number;
    return well_formed(integer_fits(type, number));
}

static Reading parse_decimal(const Type *type, Bytes text, Value *out) {
    DecimalReading reading = decimal_parse(text, type->scale, &out->units);
    if (reading == DECIMAL_MALFORMED)
        return READ_MALFORMED;
    bool fits = reading == DECIMAL_READ && decimal_fits(out->units, type->precision);
    return fits ? READ_OK : READ_OUT_OF_RANGE;
}

// A time without a date stands for that time today.
static bool is_time_alone(Bytes text) {
    return text.length > 1 &&
           (text.at[0] == 'T' ? is_digit(text.at[1])
                              : is_digit(text.at[0]) &&
                                    (text.at[1] == ':' || (text.length > 2 && text.at[2] == ':')));
}

static Reading parse_timestamp(const Type *type, Bytes text, Value *out) {
    Bytes zone_name;
    int64_t offset = 0;
    if (!timestamp_parse(text, &out->integer, &zone_name))
        return type->kind == TYPE_TIMESTAMP && is_time_alone(text) ? READ_UNSUPPORTED
                                                                   : READ_MALFORMED;
    if (!zone_name.length)
        return READ_OK;
    Zone zone;
    ZoneSearch search = zone_find(zone_name, &zone);
    if (search != ZONE_FOUND)
        return search == ZONE_UNKNOWN ? READ_MALFORMED : READ_UNSUPPORTED;
    if (type->kind == TYPE_TIMESTAMP_NTZ)
        return READ_OK;
    if (!zone_offset_of_local(&zone, out->integer, &offset))
        return READ_UNSUPPORTED;
    return well_formed(!__builtin_sub_overflow(out->integer, offset, &out->integer));
}

Reading value_parse(const Type *type, Bytes text, Value *out) {
    *out = (Value){0};
    switch (type->kind) {
    case TYPE_STRING:
    case TYPE_BINARY:
    case TYPE_OTHER: out->bytes = text; return READ_OK;
    case TYPE_BOOLEAN: return parse_boolean(bytes_trim(text), out);
    case TYPE_TINYINT:
    case TYPE_SMALLINT:
    case TYPE_INT:
    case TYPE_BIGINT: return parse_integer(type, bytes_trim(text), out);
    case TYPE_DECIMAL: return parse_decimal(type, bytes_trim(text), out);
    case TYPE_FLOAT:
    case TYPE_DOUBLE:
        return well_formed(floating_parse(text, type->kind == TYPE_FLOAT, &out->real));
    case TYPE_DATE: return well_formed(date_parse(text, &out->integer));
    case TYPE_TIMESTAMP_NTZ:
    case TYPE_TIMESTAMP: return parse_timestamp(type, bytes_trim(text), out);
    case TYPE_YEAR_MONTH:
    case TYPE_DAY_TIME: return well_formed(interval_parse(type, text, &out->integer));
    case TYPE_NULL:
    case TYPE_CALENDAR_INTERVAL:
    case TYPE_ARRAY:
    case TYPE_MAP:
    case TYPE_STRUCT: break;
    }
    return READ_UNSUPPORTED;
}
