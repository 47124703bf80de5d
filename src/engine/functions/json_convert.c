// Whole values to and from JSON text.
#include "base/base64.h"
#include "base/calendar.h"
#include "base/text.h"
#include "engine/functions/collection.h"
#include "engine/functions/datetime.h"
#include "engine/functions/json.h"

typedef struct {
    const DatePattern *patterns[TYPE_TIMESTAMP + 1]; // by the kind of type
    bool fails_fast, writes_nulls;
} Options;

static const struct {
    const char *option, *written_as;
} formats[] = {
    [TYPE_DATE] = {"dateformat", "yyyy-MM-dd"},
    [TYPE_TIMESTAMP_NTZ] = {"timestampntzformat", "yyyy-MM-dd'T'HH:mm:ss.SSS"},
    [TYPE_TIMESTAMP] = {"timestampformat", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX"},
};

static bool set_switch(bool *is_on, Bytes value, const char *off, const char *on) {
    *is_on = bytes_spell(value, on);
    return *is_on || bytes_spell(value, off);
}

static bool set_option(Call *call, Options *options, Bytes name, Bytes value, bool for_reading) {
    for (TypeKind kind = TYPE_DATE; kind <= TYPE_TIMESTAMP; kind++) {
        if (bytes_spell(name, formats[kind].option)) {
            options->patterns[kind] = call_date_pattern(call, call->kept, value, for_reading);
            return true;
        }
    }
    if (bytes_spell(name, "mode"))
        return set_switch(&options->fails_fast, value, "permissive", "failfast");
    return bytes_spell(name, "ignorenullfields") &&
           set_switch(&options->writes_nulls, value, "true", "false");
}

// NULL after failing the call.
static const Options *options_of(Call *call, const Value *args, bool for_reading) {
    if (call->cache)
        return call->cache;
    Options options = {0};
    for (TypeKind kind = TYPE_DATE; kind <= TYPE_TIMESTAMP && !for_reading; kind++)
        options.patterns[kind] =
            call_date_pattern(call, call->kept, bytes_of(formats[kind].written_as), false);
    int index = for_reading ? 2 : 1;
    for (size_t i = 0; index < call->count && i < args[index].count; i++) {
        const Value *entry = args[index].items[i].items;
        if (entry[1].is_null ||
            !set_option(call, &options, entry[0].bytes, entry[1].bytes, for_reading))
            call_fail(call, UNSUPPORTED, "The preview can't apply this JSON option: %s.",
                      text_excerpt(call->arena, entry[0].bytes));
    }
    return call->cache = call->failed ? NULL : CLONE(call->kept, &options);
}

typedef struct {
    Call *call;
    const Options *options;
    bool is_partial; // some field didn't fit, and was left NULL
} Reader;

static bool read_as_cast(Call *call, const Type *type, Bytes text, Value *out) {
    Reading reading = value_parse(type, text, out);
    if (reading == READ_UNSUPPORTED)
        call_fail(call, UNSUPPORTED, "The preview can't read '%s' as %s.",
                  text_excerpt(call->arena, text), type_sql(call->arena, type));
    return reading == READ_OK;
}

static bool read_integer(Call *call, const Type *type, const JsonNode *node, Value *out) {
    if (node->kind != JSON_INTEGER || !read_as_cast(call, type_of(TYPE_BIGINT), node->text, out))
        return false;
    if (type->kind == TYPE_TIMESTAMP)
        out->integer = (int64_t)((uint64_t)out->integer * MICROS_PER_SECOND);
    // The warehouse takes a byte either signed or unsigned.
    if (type->kind == TYPE_TINYINT && out->integer > INT8_MAX && out->integer <= UINT8_MAX)
        out->integer -= UINT8_MAX + 1;
    return integer_fits(type, out->integer);
}

// In quotes it may have commas.
static bool read_decimal(Call *call, const Type *type, Bytes text, Value *out) {
    Buffer digits = {.arena = call->arena};
    for (size_t i = 0; i < text.length; i++)
        if (text.at[i] != ',')
            buffer_add_char(&digits, text.at[i]);
    return bytes_trim(text).length == text.length &&
           read_as_cast(call, type, buffer_bytes(&digits), out);
}

static bool read_moment(Reader *reader, const Type *type, Bytes text, Value *out) {
    const DatePattern *pattern = reader->options->patterns[type->kind];
    if (pattern) {
        *out = read_by_pattern(reader->call, pattern, type, text);
        return text.length && !out->is_null;
    }
    Bytes zone;
    if (type->kind == TYPE_TIMESTAMP_NTZ)
        return timestamp_parse(text, &out->integer, &zone) && !zone.length;
    return read_as_cast(reader->call, type, text, out);
}

// Only Base64 as it would be written is surely read the same.
static bool read_binary(Call *call, Bytes text, Value *out) {
    Buffer bytes = {.arena = call->arena}, again = {.arena = call->arena};
    bool is_read = base64_decode(&bytes, text);
    out->bytes = buffer_bytes(&bytes);
    base64_encode(&again, out->bytes);
    if (is_read && bytes_equal(buffer_bytes(&again), text))
        return true;
    call_fail(call, UNSUPPORTED, "The preview can't read '%s' as BINARY.",
              text_excerpt(call->arena, text));
    return false;
}

static bool read_scalar(Reader *reader, const Type *type, const JsonNode *node, Value *out) {
    Call *call = reader->call;
    bool is_number = node->kind == JSON_INTEGER || node->kind == JSON_REAL;
    bool is_string = node->kind == JSON_STRING;
    if (is_integral(type) || (type->kind == TYPE_TIMESTAMP && !is_string))
        return read_integer(call, type, node, out);
    if (is_datetime(type))
        return is_string && read_moment(reader, type, node->text, out);
    if (is_floating(type)) {
        out->real = is_number ? json_tree_number(node, type->kind == TYPE_FLOAT) : 0;
        return is_number || (is_string && json_non_number(node->text, &out->real));
    }
    switch (type->kind) {
    case TYPE_STRING: *out = json_as_text(call, node); return true;
    case TYPE_BOOLEAN: out->integer = node->kind == JSON_TRUE; return node->kind <= JSON_TRUE;
    case TYPE_DECIMAL: return (is_number || is_string) && read_decimal(call, type, node->text, out);
    case TYPE_BINARY: return is_string && read_binary(call, node->text, out);
    default: return is_string && read_as_cast(call, type, node->text, out);
    }
}

static bool read_value(Reader *reader, const Type *type, const JsonNode *node, Value *out);

// Names match only in the same case. A field that doesn't fit is skipped; the others stay.
static Value read_fields(Reader *reader, const Type *type, const JsonNode *object) {
    Value fields = nested_value(reader->call->arena, (size_t)type->fields.count);
    for (size_t i = 0; i < fields.count; i++)
        fields.items[i] = NULL_VALUE;
    EACH_JSON(member, object) {
        int i = type->fields.count - 1;
        while (i >= 0 && !bytes_equal(member->name, bytes_of(type->fields.at[i].name)))
            i--;
        Value value;
        if (i >= 0 && read_value(reader, type->fields.at[i].type, member, &value))
            fields.items[i] = value;
        else
            reader->is_partial |= i >= 0;
    }
    return fields;
}

// False when it doesn't fit. One such item spoils a whole array or map.
static bool read_value(Reader *reader, const Type *type, const JsonNode *node, Value *out) {
    *out = (Value){.is_null = node->kind == JSON_NULL};
    if (out->is_null || type->kind < TYPE_ARRAY)
        return out->is_null || read_scalar(reader, type, node, out);
    if (node->kind != (type->kind == TYPE_ARRAY ? JSON_ARRAY : JSON_OBJECT))
        return false;
    if (type->kind == TYPE_STRUCT) {
        *out = read_fields(reader, type, node);
        return true;
    }
    bool is_map = type->kind == TYPE_MAP;
    out->items = NEW_ARRAY(reader->call->arena, Value, node->count);
    EACH_JSON(child, node) {
        Value item;
        if (!read_value(reader, is_map ? map_value_type(type) : type->element, child, &item))
            return false;
        array_add(out, is_map ? pair_value(reader->call, bytes_value(child->name), item) : item);
    }
    return true;
}

static Value from_json(Call *call, const Value *args) {
    Reader reader = {call, options_of(call, args, true)};
    const Type *type = call->type;
    JsonNode root;
    JsonReading reading = call_read_json(call, args[0].bytes, true, &root);
    if (call->failed || reading == JSON_EMPTY)
        return NULL_VALUE;
    if (reading == JSON_DAMAGED && !reader.options->fails_fast)
        return call_fail(
            call, UNSUPPORTED,
            "The preview can't tell how much the warehouse would save of the broken JSON %s. Leave "
            "out such rows with get_json_object(text, '$') IS NOT NULL.",
            call_show(call, call->types[0], args[0]));
    // A lone object serves for an array of them.
    if (root.kind == JSON_OBJECT && type->kind == TYPE_ARRAY && type->element->kind == TYPE_STRUCT)
        root = (JsonNode){.kind = JSON_ARRAY, .first = CLONE(call->arena, &root), .count = 1};
    Value value;
    bool fits = reading == JSON_READ && read_value(&reader, type, &root, &value) && !value.is_null;
    if (reader.options->fails_fast && (!fits || reader.is_partial))
        return call_fail(call, "MALFORMED_RECORD_IN_PARSING",
                         "%s doesn't fit the schema. Leave out FAILFAST to get NULL instead.",
                         call_show(call, call->types[0], args[0]));
    if (fits)
        return value;
    return type->kind == TYPE_STRUCT ? read_fields(&reader, type, &(JsonNode){0}) : NULL_VALUE;
}

// As Java writes it: with an exponent when it is smaller than 0.000001.
static void write_decimal(Buffer *out, Decimal number) {
    int digits = decimal_digits(number.units), exponent = digits - 1 - number.scale;
    if (exponent >= -6) {
        decimal_format(out, number);
        return;
    }
    decimal_format(out, (Decimal){number.units, digits - 1});
    buffer_printf(out, "E%d", exponent);
}

static void write_scalar(Call *call, Buffer *out, const Type *type, Value value) {
    const Options *options = call->cache;
    Buffer text = {.arena = call->arena};
    if (value.is_null || is_integral(type) || type->kind == TYPE_BOOLEAN) {
        value_format(out, type, value);
    } else if (is_floating(type)) {
        json_write_real(out, value.real, type->kind == TYPE_FLOAT);
    } else if (type->kind == TYPE_DECIMAL) {
        write_decimal(out, (Decimal){value.units, type->scale});
    } else {
        if (is_datetime(type))
            date_pattern_write(&text, options->patterns[type->kind],
                               cast_value(call, type, type_of(TYPE_TIMESTAMP), value).integer);
        else if (type->kind == TYPE_BINARY)
            base64_encode(&text, value.bytes);
        else
            value_format(&text, type, value);
        json_write_string(out, buffer_bytes(&text), false);
    }
}

// The warehouse writes a key as it is held, so a date is its count of days.
static Bytes key_text(Call *call, const Type *type, Value key) {
    Buffer text = {.arena = call->arena};
    if (is_nested(type) || type->kind == TYPE_BINARY)
        call_fail(call, UNSUPPORTED, "The preview can't write %s as a name in JSON.",
                  type_sql(call->arena, type));
    else if (type->kind == TYPE_DECIMAL)
        write_decimal(&text, (Decimal){key.units, type->scale});
    else
        value_format(&text, is_datetime(type) || is_interval(type) ? type_of(TYPE_BIGINT) : type,
                     key);
    return buffer_bytes(&text);
}

static void write_value(Call *call, Buffer *out, const Type *type, Value value) {
    if (value.is_null || type->kind < TYPE_ARRAY) {
        write_scalar(call, out, type, value);
        return;
    }
    const Options *options = call->cache;
    bool is_map = type->kind == TYPE_MAP;
    buffer_add_char(out, type->kind == TYPE_ARRAY ? '[' : '{');
    for (size_t i = 0, start = out->length; i < value.count && call_has_room(call, out->length);
         i++) {
        Value item = value.items[i];
        if (type->kind == TYPE_STRUCT && item.is_null && !options->writes_nulls)
            continue;
        buffer_add(out, out->length > start ? "," : "");
        if (type->kind != TYPE_ARRAY) {
            json_write_string(out,
                              is_map ? key_text(call, map_key_type(type), item.items[0])
                                     : bytes_of(type->fields.at[i].name),
                              false);
            buffer_add_char(out, ':');
        }
        write_value(call, out, is_map ? map_value_type(type) : item_type(type, i),
                    is_map ? item.items[1] : item);
    }
    buffer_add_char(out, type->kind == TYPE_ARRAY ? ']' : '}');
}

static Value to_json(Call *call, const Value *args) {
    Buffer out = {.arena = call->arena};
    if (options_of(call, args, false))
        write_value(call, &out, call->types[0], args[0]);
    return bytes_value(buffer_bytes(&out));
}

static const Implementation rows[] = {
    {"from_json", from_json},
    {"to_json", to_json},
};

IMPLEMENTATIONS(json_convert_implementations, rows);
