#include "sql/json_schema.h"

#include "base/map.h"
#include "base/text.h"
#include "sql/coerce.h"
#include "sql/value.h"

#include <stdlib.h>

// What all the values seen in one place have in common.
typedef struct Shape {
    const Type *scalar; // set once a value that is not an array, an object or null was seen
    struct Shape *item;
    bool is_object;
    Map members;            // of Shape
    const JsonNode *parent; // the object that last had it as a member
} Shape;

static const Type *scalar_type(Arena *arena, const JsonNode *node) {
    if (node->kind != JSON_INTEGER)
        return type_of(node->kind == JSON_REAL     ? TYPE_DOUBLE
                       : node->kind == JSON_STRING ? TYPE_STRING
                                                   : TYPE_BOOLEAN);
    if (value_parse(type_of(TYPE_BIGINT), node->text, &(Value){0}) == READ_OK)
        return type_of(TYPE_BIGINT);
    size_t digits = node->text.length - (node->text.at[0] == '-');
    return digits > DECIMAL_DIGITS ? type_of(TYPE_DOUBLE) : type_decimal(arena, (int)digits, 0);
}

static bool observe(Arena *arena, Shape *shape, const JsonNode *node) {
    if (node->kind == JSON_ARRAY) {
        shape->item = shape->item ? shape->item : NEW(arena, Shape);
        EACH_JSON(item, node)
            if (!observe(arena, shape->item, item))
                return false;
    } else if (node->kind == JSON_OBJECT) {
        shape->is_object = true;
        shape->members.arena = arena;
        EACH_JSON(member, node) {
            MapEntry *entry = map_entry(&shape->members, member->name);
            Shape *field = entry->value = entry->value ? entry->value : NEW(arena, Shape);
            if (field->parent == node || strlen(entry->key.at) < entry->key.length)
                return false;
            field->parent = node;
            if (!observe(arena, field, member))
                return false;
        }
    } else if (node->kind != JSON_NULL) {
        const Type *type = scalar_type(arena, node), *before = shape->scalar ? shape->scalar : type;
        bool agrees = type->kind == before->kind || (is_numeric(type) && is_numeric(before));
        shape->scalar = agrees ? common_type(arena, before, type) : type_of(TYPE_STRING);
    }
    return true;
}

static int by_key(const void *a, const void *b) {
    return bytes_compare(((const MapEntry *)a)->key, ((const MapEntry *)b)->key);
}

// Unlike in a query, a keyword needs no quotes here.
static void write_name(Buffer *out, const char *name) {
    bool is_plain = !is_digit(name[0]);
    for (const char *c = name; *c; c++)
        is_plain &= is_letter(*c) || is_digit(*c) || *c == '_';
    buffer_add(out, is_plain ? "" : "`");
    for (const char *c = name; *c; c++) {
        buffer_add(out, *c == '`' ? "`" : "");
        buffer_add_char(out, *c);
    }
    buffer_add(out, is_plain ? ": " : "`: ");
}

static bool is_mixed(const Shape *shape) {
    return (shape->scalar != NULL) + (shape->item != NULL) + shape->is_object != 1;
}

// False when it comes down to a struct without fields, which is left out of any other.
static bool write_shape(Buffer *out, const Shape *shape) {
    if (is_mixed(shape) || shape->scalar) {
        buffer_add(out, is_mixed(shape) ? "STRING" : type_sql(out->arena, shape->scalar));
        return true;
    }
    buffer_add(out, shape->item ? "ARRAY<" : "STRUCT<");
    bool has_content = shape->item && write_shape(out, shape->item);
    size_t count = (size_t)shape->members.entries.count;
    if (count)
        qsort(shape->members.entries.at, count, sizeof(MapEntry), by_key);
    EACH(member, shape->members.entries) {
        size_t before = out->length;
        buffer_add(out, has_content ? ", " : "");
        write_name(out, member->key.at);
        if (member->key.length && write_shape(out, member->value))
            has_content = true;
        else
            out->length = before;
    }
    buffer_add_char(out, '>');
    return has_content;
}

const char *json_schema(Arena *arena, const JsonNode *sample) {
    Shape shape = {0};
    Buffer out = {.arena = arena};
    if (!observe(arena, &shape, sample))
        return NULL;
    return write_shape(&out, &shape) || !shape.item || shape.item->is_object ? buffer_text(&out)
                                                                             : "STRING";
}
