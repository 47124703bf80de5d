// Logic, comparison and the other operators that are not arithmetic.
#include "base/text.h"
#include "sql/check/checker.h"
#include "sql/coerce.h"
#include "sql/functions/resolvers.h"

// Inside arrays and structs, a comparison widens only where one type holds all of the other.
static bool items_are_comparable(const Type *a, const Type *b) {
    if (!is_nested(a) || a->kind != b->kind || a->fields.count != b->fields.count) {
        bool is_plain = a->kind != TYPE_DECIMAL && b->kind != TYPE_DECIMAL &&
                        a->kind != TYPE_STRING && b->kind != TYPE_STRING;
        bool one_is_whole =
            is_integral(a) || is_integral(b) || a->kind == TYPE_NULL || b->kind == TYPE_NULL;
        return is_plain || type_equal(a, b) ||
               (one_is_whole && (is_lossless(a, b) || is_lossless(b, a)));
    }
    for (int i = 0; i < a->fields.count; i++)
        if (!items_are_comparable(a->fields.at[i].type, b->fields.at[i].type))
            return false;
    return !a->element || items_are_comparable(a->element, b->element);
}

// A CHAR column and the literals or other CHAR columns that it meets are padded to one width.
static void pad_to_widest(Checker *checker, Expr *call) {
    int widest = 0, columns = 0;
    EACH(each, call->args) {
        const Expr *arg = *each;
        bool is_char = arg->column && !arg->column->variable && arg->type->width;
        if (!is_char && !constant_string(arg) && arg->type->kind != TYPE_NULL)
            return;
        columns += is_char;
        widest = MAX(widest, is_char                ? arg->type->width
                             : constant_string(arg) ? (int)utf8_length(arg->value.bytes)
                                                    : 0);
    }
    if (!columns || (expr_is_call(call, "in") && (columns > 1 || !call->args.at[0]->column)))
        return;
    EACH(arg, call->args) {
        const char *text = constant_string(*arg);
        if (text)
            *arg = expr_string(checker->arena,
                               arena_printf(checker->arena, "%s%*s", text,
                                            widest - (int)utf8_length((*arg)->value.bytes), ""));
        else if ((*arg)->column && (*arg)->type->width < widest)
            *arg = check_call(checker, expr_call(checker->arena, "rpad", *arg,
                                                 expr_integer(checker->arena, widest), NULL));
    }
}

static const Type *resolve_comparison(Checker *checker, Expr *call) {
    const Type *a = call->args.at[0]->type, *b = call->args.at[1]->type;
    pad_to_widest(checker, call);
    if (!expr_is_call(call, "in")) {
        if (is_nested(a) && !items_are_comparable(a, b))
            return reject_call(checker, call, "%s can't be compared with %s. Cast one of them.",
                               type_sql(checker->arena, a), type_sql(checker->arena, b));
        narrow_integer_literals(checker, call);
    }
    unify_by_position(checker, call->args.at, call->args.count, "The values being compared");
    require_ordered(checker, call->args.at[0]);
    return call->type;
}

static const Type *resolve_bitwise(Checker *checker, Expr *call) {
    const Type *type = resolve_common(checker, call);
    if (type->kind != TYPE_NULL && !is_integral(type))
        return reject_call(checker, call, "%s needs whole numbers, not %s.", call->name,
                           type_sql(checker->arena, type));
    return type->kind == TYPE_NULL ? type_of(TYPE_INT) : type;
}

static const Type *resolve_shift(Checker *checker, Expr *call) {
    Expr *number = (Expr *)expr_as_written(call->args.at[0]);
    call->args.at[0] =
        number->type->kind == TYPE_BIGINT ? number : coerce(checker, number, type_of(TYPE_INT));
    return call->args.at[0]->type;
}

static const Type *resolve_subscript(Checker *checker, Expr *call) {
    const Type *base = call->args.at[0]->type;
    Expr **key = &call->args.at[1];
    if (base->kind != TYPE_MAP)
        return call->type;
    if (!can_cast_implicitly((*key)->type, map_key_type(base)))
        return reject_call(checker, *key, "This map's keys are %s.",
                           type_sql(checker->arena, map_key_type(base)));
    *key = coerce(checker, *key, map_key_type(base));
    return call->type;
}

#define COMPARISON(spelling, text)                                                                 \
    {                                                                                              \
        spelling, "any, any -> boolean", text, "2 " spelling " 3",                                 \
            .resolve = resolve_comparison, .symbol = spelling, .precedence = PRECEDENCE_COMPARISON \
    }

#define BITWISE(spelling, level, text)                                          \
    {                                                                           \
        spelling, "any, any -> ?", text, "6 " spelling " 3",                    \
            .resolve = resolve_bitwise, .symbol = spelling, .precedence = level \
    }

#define SHIFT(spelling, alias, text)                                                     \
    {                                                                                    \
        spelling, "numeric, int -> ?", text, alias "(12, 2)", {alias},                   \
            .resolve = resolve_shift, .symbol = spelling, .precedence = PRECEDENCE_SHIFT \
    }

static const Function rows[] = {
    {"or", "boolean, boolean, boolean... -> boolean", "True if any side is true.", "1 > 2 OR 2 > 1",
     .symbol = "OR", .precedence = PRECEDENCE_OR},
    {"and", "boolean, boolean, boolean... -> boolean", "True if every side is true.",
     "1 < 2 AND 2 < 3", .symbol = "AND", .precedence = PRECEDENCE_AND},
    {"not", "boolean -> boolean", "Turns true into false, and false into true.", "NOT 1 > 2",
     .symbol = "NOT", .precedence = PRECEDENCE_NOT},
    COMPARISON("=", "True if the two are equal; NULL if either is NULL."),
    COMPARISON("<>", "True if the two differ; NULL if either is NULL."),
    COMPARISON("<", "True if the left is smaller."),
    COMPARISON("<=", "True if the left is smaller or equal."),
    COMPARISON(">", "True if the left is larger."),
    COMPARISON(">=", "True if the left is larger or equal."),
    {"<=>",
     "any, any -> boolean",
     "True if the two are equal or both NULL; never NULL.",
     "NULL <=> NULL",
     {"equal_null"},
     .resolve = resolve_comparison,
     .symbol = "<=>",
     .precedence = PRECEDENCE_COMPARISON},
    {"isnull", "any -> boolean", "True if the value is NULL.", "NULL IS NULL", .symbol = "IS NULL",
     .precedence = PRECEDENCE_PREDICATE},
    {"isnotnull", "any -> boolean", "True if the value is not NULL.", "1 IS NOT NULL",
     .symbol = "IS NOT NULL", .precedence = PRECEDENCE_PREDICATE},
    {"in", "any, any, any... -> boolean", "True if the value equals one in the list.",
     "2 IN (1, 2, 3)", .resolve = resolve_comparison, .symbol = "IN",
     .precedence = PRECEDENCE_PREDICATE},
    {"between", "any, any, any -> boolean",
     "True if the value lies between two others, ends included.", "2 BETWEEN 1 AND 3",
     .define = "{1} >= {2} AND {1} <= {3}", .symbol = "BETWEEN",
     .precedence = PRECEDENCE_PREDICATE},
    {"||", "any, any -> ?", "Joins two strings, binaries or arrays; NULL if either is NULL.",
     "'cola' || ' zero'", .define = "concat({1}, {2})", .symbol = "||",
     .precedence = PRECEDENCE_ADD},
    BITWISE("|", PRECEDENCE_BIT_OR, "The bits that are set in either number."),
    BITWISE("^", PRECEDENCE_BIT_XOR, "The bits that are set in just one of two numbers."),
    BITWISE("&", PRECEDENCE_BIT_AND, "The bits that are set in both numbers."),
    {"~", "integral -> same", "Flips every bit.", "~5", .symbol = "~",
     .precedence = PRECEDENCE_UNARY},
    SHIFT("<<", "shiftleft", "Moves the bits to the left."),
    SHIFT(">>", "shiftright", "Moves the bits to the right, keeping the sign."),
    SHIFT(">>>", "shiftrightunsigned", "Moves the bits to the right, filling with zeros."),
    {"[]", "array<T>, integral -> T | map<K,V>, any -> V",
     "An array's item by position, from 0, or a map's value by key.", "array(10, 20)[1]",
     .resolve = resolve_subscript, .symbol = "[]", .precedence = PRECEDENCE_PRIMARY},
    {":", "string, string -> string", "Takes a part of JSON text by its path.",
     "'{\"size\": {\"ml\": 330}}':size.ml", .define = "get_json_object({1}, {2})"},
};

FUNCTION_GROUP(operator_functions, "Operators", rows);
