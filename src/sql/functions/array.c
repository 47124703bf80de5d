// Functions of arrays.
#include "sql/coerce.h"
#include "sql/functions/arguments.h"
#include "sql/functions/resolvers.h"

// Brings the first argument's items and the last argument to one type, and returns the array's.
static const Type *match_last(Checker *checker, Expr *call, bool widens_decimals) {
    int last = call->args.count - 1;
    if (!require_typed(checker, call, 0))
        return NULL;
    const Type *item = item_match(checker, call, call->args.at[0]->type->element,
                                  call->args.at[last]->type, widens_decimals);
    if (!item)
        return NULL;
    cast_argument_to(checker, call, 0, type_array(checker->arena, item));
    cast_argument_to(checker, call, last, item);
    return call->args.at[0]->type;
}

static const Type *resolve_contains(Checker *checker, Expr *call) {
    return require_typed(checker, call, 1) && match_last(checker, call, true)
               ? resolve_ordered(checker, call)
               : NULL;
}

static const Type *resolve_position(Checker *checker, Expr *call) {
    return match_last(checker, call, false) ? resolve_ordered(checker, call) : NULL;
}

static const Type *resolve_remove(Checker *checker, Expr *call) {
    call->type = match_last(checker, call, false);
    return call->type ? resolve_ordered(checker, call) : NULL;
}

static const Type *resolve_append(Checker *checker, Expr *call) {
    return match_last(checker, call, false);
}

static const Type *resolve_insert(Checker *checker, Expr *call) {
    require_typed(checker, call, 1);
    require_written_as(checker, call, 1, TYPE_TINYINT, TYPE_INT);
    return match_last(checker, call, false);
}

static const Type *resolve_repeat(Checker *checker, Expr *call) {
    require_written_as(checker, call, 1, TYPE_INT, TYPE_INT);
    return call->type;
}

static const Type *resolve_flatten(Checker *checker, Expr *call) {
    const Type *given = expr_as_written(call->args.at[0])->type;
    if (given->kind != TYPE_ARRAY || given->element->kind != TYPE_ARRAY)
        return reject_call(checker, call, "flatten needs an array of arrays.");
    return call->type;
}

// Whether the types differ at most in the names of their fields.
static bool same_shape(const Type *a, const Type *b) {
    if (!is_nested(a) || a->kind != b->kind || a->fields.count != b->fields.count)
        return type_equal(a, b);
    for (int i = 0; i < a->fields.count; i++)
        if (!same_shape(a->fields.at[i].type, b->fields.at[i].type))
            return false;
    return !a->element || same_shape(a->element, b->element);
}

static const Type *resolve_aggregate(Checker *checker, Expr *call) {
    const Type *start = call->args.at[1]->type, *merged = call->args.at[2]->type;
    if (same_shape(start, merged))
        return resolve_collections(checker, call);
    return reject_call(checker, call->args.at[2],
                       "This lambda gives %s, but the start is %s. Cast one to the other's type.",
                       type_sql(checker->arena, merged), type_sql(checker->arena, start));
}

static const Type *resolve_pair(Checker *checker, Expr *call) {
    if (!require_typed(checker, call, 0) || !require_typed(checker, call, 1))
        return NULL;
    const Type *item = item_match(checker, call, call->args.at[0]->type->element,
                                  call->args.at[1]->type->element, false);
    if (!item)
        return NULL;
    for (int i = 0; i < 2; i++)
        cast_argument_to(checker, call, i, type_array(checker->arena, item));
    require_ordered(checker, call->args.at[0]);
    return call->type->kind == TYPE_BOOLEAN ? call->type : call->args.at[0]->type;
}

static const Type *resolve_sort(Checker *checker, Expr *call) {
    if (call->args.count == 1 || call->args.at[1]->kind != EXPR_LAMBDA)
        require_ordered(checker, call->args.at[0]);
    else
        require_typed(checker, call, 0);
    return call->type;
}

static const Type *resolve_join(Checker *checker, Expr *call) {
    const Type *texts = type_array(checker->arena, type_of(TYPE_STRING));
    if (is_nested(call->args.at[0]->type->element))
        return reject_call(checker, call->args.at[0], "array_join needs an array of plain values.");
    cast_argument_to(checker, call, 0, texts);
    for (int i = 1; i < call->args.count; i++)
        require_written_as(checker, call, i, TYPE_STRING, TYPE_STRING);
    return call->type;
}

static const Type *resolve_zip(Checker *checker, Expr *call) {
    FieldList fields = {0};
    for (int i = 0; i < call->args.count; i++) {
        const Expr *arg = call->args.at[i];
        const char *name = expr_is_call(arg, "[]") ? NULL : own_name(arg);
        PUSH(checker->arena, fields,
             (Field){name ? name : arena_printf(checker->arena, "%d", i), arg->type->element});
    }
    return type_array(checker->arena, type_struct(checker->arena, fields));
}

static const Type *resolve_sequence(Checker *checker, Expr *call) {
    const Type *step = call->args.count == 3 ? call->args.at[2]->type : NULL;
    bool by_interval = step && (is_interval(step) || step->kind == TYPE_CALENDAR_INTERVAL);
    const Type *item = unify(checker, call->args.at, by_interval ? 2 : call->args.count,
                             "The arguments of sequence");
    if (is_integral(item) ? !by_interval : is_datetime(item) && (by_interval || !step))
        return type_array(checker->arena, item);
    return reject_call(checker, call,
                       "sequence needs whole numbers, or dates or times with an interval as step.");
}

#define TWO_ARRAYS "array<any>, array<any> -> "

static const Function rows[] = {
    {"array", "T... -> array<T>", "An array of the arguments.", .example = "array(1, 2)"},
    {"size",
     "array<any> -> int | map<any,any> -> int",
     "How many items an array has, or entries a map.",
     "size(array(5, 6, 7))",
     {"cardinality"}},
    {"array_size", "array<any> -> int", "How many items an array has.", "array_size(array(5, 6))",
     .define = "size({1})"},
    {"get", "array<T>, int -> T", "The item at a position, from 0; NULL when there is none.",
     "get(array(10, 20), 1)", .resolve = resolve_collections},
    {"array_contains", "array<any>, any -> boolean",
     "True if an item equals the value; NULL if none does but one is NULL.",
     "array_contains(array(1, 2), 2)", .resolve = resolve_contains},
    {"array_position", "array<any>, any -> bigint",
     "Where the value first occurs, from 1; 0 when it doesn't.",
     "array_position(array('a', 'b'), 'b')", .resolve = resolve_position},
    {"array_remove", "array<any>, any -> same", "Drops every item that equals the value.",
     "array_remove(array(1, 2, 1), 1)", .resolve = resolve_remove},
    {"array_append", "array<any>, any -> same", "Adds an item at the end.",
     "array_append(array(1, 2), 3)", .resolve = resolve_append},
    {"array_prepend", "array<any>, any -> same", "Adds an item at the start.",
     "array_prepend(array(1, 2), 0)", .resolve = resolve_append},
    {"array_insert", "array<any>, int, any -> same",
     "Adds an item at a position, from 1, or from -1 at the end. Gaps fill with NULL.",
     "array_insert(array('a', 'c'), 2, 'b')", .resolve = resolve_insert},
    {"array_compact", "array<T> -> array<T>", "Drops the NULL items.",
     .example = "array_compact(array(1, NULL, 2))"},
    {"array_distinct", "array<T> -> array<T>", "Keeps the first of each set of equal items.",
     "array_distinct(array(2, 1, 2))", .resolve = resolve_ordered},
    {"array_union", TWO_ARRAYS "same", "The distinct items that are in either array.",
     "array_union(array(1, 2), array(2, 3))", .resolve = resolve_pair},
    {"array_intersect", TWO_ARRAYS "same", "The distinct items that are in both arrays.",
     "array_intersect(array(1, 2), array(2, 3))", .resolve = resolve_pair},
    {"array_except", TWO_ARRAYS "same", "The distinct items that are only in the first array.",
     "array_except(array(1, 2), array(2, 3))", .resolve = resolve_pair},
    {"arrays_overlap", TWO_ARRAYS "boolean",
     "True if the arrays share an item; NULL if only a NULL item could be shared.",
     "arrays_overlap(array(1, 2), array(2, 3))", .resolve = resolve_pair},
    {"array_min", "array<T> -> T", "The smallest item, ignoring NULLs.",
     "array_min(array(4, NULL, 2))", .resolve = resolve_ordered},
    {"array_max", "array<T> -> T", "The largest item, ignoring NULLs.",
     "array_max(array(4, NULL, 2))", .resolve = resolve_ordered},
    {"array_join", "array<any>, string, string? -> string",
     "Joins the items with a separator. NULLs are skipped, or become the third argument.",
     "array_join(array('a', NULL, 'b'), '-')", .resolve = resolve_join},
    {"array_repeat", "T, int -> array<T>", "An array that holds a value so many times.",
     "array_repeat('ab', 3)", .resolve = resolve_repeat},
    {"slice", "array<T>, int, int -> array<T>",
     "So many items from a position, counted from 1, or from -1 at the end.",
     .example = "slice(array(1, 2, 3, 4), 2, 2)"},
    {"flatten", "array<array<T>> -> array<T>", "Joins an array of arrays into one.",
     "flatten(array(array(1, 2), array(3)))", .resolve = resolve_flatten},
    {"arrays_zip", "array<any>... -> ?", "A struct for each position, of the arrays' items there.",
     "arrays_zip(array(1, 2), array('a', 'b'))", .resolve = resolve_zip},
    {"sequence", "any, any, any? -> ?",
     "The numbers, dates or times from a start to an end, by an optional step.",
     "sequence(DATE '2026-01-31', DATE '2026-03-31', INTERVAL 1 MONTH)",
     .resolve = resolve_sequence},
    {"sort_array", "array<T>, const boolean? -> array<T>",
     "Sorts upwards with NULLs first, or with false, the other way round.",
     "sort_array(array(2, NULL, 1))", .resolve = resolve_sort},
    {"array_sort", "array<T> -> array<T> | array<T>, (T, T) => int -> array<T>",
     "Sorts upwards with NULLs last, or by a lambda that is negative when its first goes first.",
     "array_sort(array(1, 3, 2), (a, b) -> b - a)", .resolve = resolve_sort},
    {"shuffle", "array<T> -> array<T>", "The items in a random order.", "shuffle(array(1, 2, 3))",
     .marks = MARK_RANDOM},
    {"transform", "array<T>, (T) => U -> array<U> | array<T>, (T, int) => U -> array<U>",
     "Applies a lambda to each item.", "transform(array(1, 2), x -> x * 10)",
     .resolve = resolve_collections},
    {"filter", "array<T>, (T) => boolean -> array<T> | array<T>, (T, int) => boolean -> array<T>",
     "Keeps the items for which a lambda is true.", "filter(array(1, 2, 3), x -> x > 1)",
     .resolve = resolve_collections},
    {"exists", "array<T>, (T) => boolean -> boolean", "True if a lambda is true for some item.",
     "exists(array(1, 2), x -> x > 1)", .resolve = resolve_collections},
    {"forall", "array<T>, (T) => boolean -> boolean", "True if a lambda is true for every item.",
     "forall(array(1, 2), x -> x > 1)", .resolve = resolve_collections},
    {"aggregate",
     "array<T>, U, (U, T) => any -> U | array<T>, U, (U, T) => any, (U) => V -> V",
     "Folds the items into one value from a start; a second lambda may finish it.",
     "aggregate(array(1, 2, 3), 0, (total, x) -> total + x)",
     {"reduce"},
     .resolve = resolve_aggregate},
    {"zip_with", "array<T>, array<U>, (T, U) => V -> array<V>",
     "Combines two arrays item by item. The shorter is padded with NULL.",
     "zip_with(array(1, 2), array(10, 20), (a, b) -> a + b)", .resolve = resolve_collections},
};

FUNCTION_GROUP(array_functions, "Array", rows);
