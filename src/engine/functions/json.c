// Taking parts out of JSON text.
#include "engine/functions/json.h"

#include "base/text.h"

// A node takes about this many bytes for each of the text's, at worst.
enum { NODE_GROWTH = 8 };

JsonReading call_read_json(Call *call, Bytes text, bool takes_non_numbers, JsonNode *root) {
    if (!call_has_room(call, (uint64_t)text.length * NODE_GROWTH))
        return JSON_UNREADABLE;
    JsonReading reading = json_tree_read(call->arena, text, takes_non_numbers, root);
    if (reading == JSON_UNREADABLE)
        call_fail(call, UNSUPPORTED,
                  "The preview can't read JSON that nests this deeply or escapes half a "
                  "character: %s",
                  text_excerpt(call->arena, text));
    return reading;
}

Value json_as_text(Call *call, const JsonNode *node) {
    if (node->kind == JSON_STRING)
        return bytes_value(node->text);
    Buffer out = {.arena = call->arena};
    json_tree_write(&out, node);
    return bytes_value(buffer_bytes(&out));
}

static bool read_as(Call *call, Value text, JsonKind kind, JsonNode *root) {
    return !text.is_null && call_read_json(call, text.bytes, false, root) == JSON_READ &&
           root->kind == kind;
}

typedef enum { STEP_END, STEP_NAME, STEP_INDEX, STEP_EVERY } StepKind;

typedef struct {
    StepKind kind;
    Bytes name;
    size_t index;
} Step;

static bool skip(const char **path, const char *word) {
    bool found = starts_with(*path, word);
    *path += found ? strlen(word) : 0;
    return found;
}

// Spaces may come before a name, a number or the end, but a name keeps those after it.
static const char *past_spaces(const char *path) {
    return path + strspn(path, " \t\n\r");
}

static Bytes take(const char **path, size_t length) {
    *path += length;
    return (Bytes){*path - length, length};
}

static bool read_step(const char **path, Step *step) {
    *step = (Step){STEP_NAME};
    bool is_quoted = skip(path, "['");
    if (is_quoted || skip(path, ".")) {
        // The warehouse takes these for wildcards, which never match an object's members.
        if (starts_with(*path, is_quoted ? "*']" : "*"))
            return false;
        *path = past_spaces(*path);
        step->name = take(path, strcspn(*path, is_quoted ? "'?" : ".["));
        return step->name.length && (!is_quoted || skip(path, "']"));
    }
    step->kind = skip(path, "[*]") ? STEP_EVERY : STEP_INDEX;
    if (step->kind == STEP_EVERY || !skip(path, "["))
        return step->kind == STEP_EVERY;
    *path = past_spaces(*path);
    Value index;
    Bytes digits = take(path, strspn(*path, "0123456789"));
    if (value_parse(type_of(TYPE_INT), digits, &index) != READ_OK)
        return false;
    step->index = (size_t)index.integer;
    return skip(path, "]");
}

// The steps end with STEP_END. NULL for a path that can match nothing.
static const Step *read_path(Arena *arena, Bytes text) {
    const char *path = arena_strndup(arena, text.at, text.length);
    LIST(Step) steps = {0};
    if (!skip(&path, "$"))
        return NULL;
    for (Step step; *past_spaces(path);) {
        if (!read_step(&path, &step))
            return NULL;
        PUSH(arena, steps, step);
    }
    PUSH(arena, steps, (Step){STEP_END});
    return steps.at;
}

// How a match is written: a string without its quotes, as JSON, or an array as its items.
typedef enum { STYLE_BARE, STYLE_QUOTED, STYLE_FLAT } Style;

static void start_item(Buffer *out) {
    if (out->length && out->at[out->length - 1] != '[')
        buffer_add_char(out, ',');
}

static bool write_matches(Buffer *out, const JsonNode *node, const Step *step, Style style);

static int write_each(Buffer *out, const JsonNode *array, const Step *step, Style style) {
    int matched = 0;
    EACH_JSON(item, array)
        matched += write_matches(out, item, step, style);
    return matched;
}

// The outermost [*] gives a lone match without brackets, and [*][*] flattens all the way down.
static bool write_every(Buffer *out, const JsonNode *array, const Step *step, Style style) {
    bool is_double = step[1].kind == STEP_EVERY;
    size_t before = out->length;
    start_item(out);
    size_t open = out->length;
    buffer_add_char(out, '[');
    int matched = write_each(out, array, step + 1 + is_double,
                             is_double || style == STYLE_FLAT ? STYLE_FLAT : STYLE_QUOTED);
    if (is_double || style == STYLE_QUOTED || matched > 1)
        buffer_add_char(out, ']');
    else if (matched)
        memmove(out->at + open, out->at + open + 1, --out->length - open);
    else
        out->length = before;
    return matched > 0;
}

static bool write_matches(Buffer *out, const JsonNode *node, const Step *step, Style style) {
    if (step->kind == STEP_END) {
        if (node->kind == JSON_ARRAY && style == STYLE_FLAT)
            return write_each(out, node, step, style) > 0;
        start_item(out);
        if (node->kind == JSON_STRING && style == STYLE_BARE)
            buffer_append(out, node->text.at, node->text.length);
        else
            json_tree_write(out, node);
        return true;
    }
    if (node->kind != (step->kind == STEP_NAME ? JSON_OBJECT : JSON_ARRAY))
        return false;
    if (step->kind == STEP_EVERY)
        return write_every(out, node, step, style);
    size_t index = 0;
    EACH_JSON(child, node) {
        if (step->kind == STEP_INDEX && index++ == step->index)
            return write_matches(out, child, step + 1,
                                 step[1].kind == STEP_EVERY ? STYLE_QUOTED : style);
        if (step->kind == STEP_NAME && child->kind != JSON_NULL &&
            bytes_equal(child->name, step->name) && write_matches(out, child, step + 1, style))
            return true;
    }
    return false;
}

static Value get_json_object(Call *call, const Value *args) {
    const Step *path = read_path(call->arena, args[1].bytes);
    JsonNode root;
    Buffer out = {.arena = call->arena};
    if (path && call_read_json(call, args[0].bytes, false, &root) == JSON_READ &&
        write_matches(&out, &root, path, STYLE_BARE))
        return bytes_value(buffer_bytes(&out));
    return NULL_VALUE;
}

static Value json_array_length(Call *call, const Value *args) {
    JsonNode array;
    return read_as(call, args[0], JSON_ARRAY, &array) ? integer_value((int64_t)array.count)
                                                      : NULL_VALUE;
}

static Value json_object_keys(Call *call, const Value *args) {
    JsonNode object;
    if (!read_as(call, args[0], JSON_OBJECT, &object))
        return NULL_VALUE;
    Value keys = nested_value(call->arena, object.count), *key = keys.items;
    EACH_JSON(member, &object)
        *key++ = bytes_value(member->name);
    return keys;
}

static Value json_tuple(Call *call, const Value *args) {
    JsonNode object;
    if (!read_as(call, args[0], JSON_OBJECT, &object))
        object.first = NULL;
    Value row = nested_value(call->arena, (size_t)call->count - 1);
    for (size_t i = 0; i < row.count; i++) {
        Value name = args[i + 1];
        row.items[i] = NULL_VALUE;
        EACH_JSON(member, &object)
            if (!name.is_null && member->kind != JSON_NULL && bytes_equal(member->name, name.bytes))
                row.items[i] = json_as_text(call, member);
    }
    return (Value){.items = CLONE(call->arena, &row), .count = 1};
}

static const Implementation rows[] = {
    {"get_json_object", get_json_object},
    {"json_array_length", json_array_length},
    {"json_object_keys", json_object_keys},
    {"json_tuple", json_tuple, SEES_NULLS},
};

IMPLEMENTATIONS(json_implementations, rows);
