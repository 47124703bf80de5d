// Functions that apply a lambda to an array's items, and sorting, which may.
#include "engine/functions/collection.h"

enum { SHORT_SORT = 32, ITEMS_BETWEEN_POLLS = 4096 };

static bool goes_on(Call *call, size_t done) {
    return !call->failed && ((done + 1) % ITEMS_BETWEEN_POLLS || !call_cancelled(call));
}

static Value apply_to_item(Call *call, Value array, size_t index) {
    return call_lambda(call, 1, (Value[]){array.items[index], integer_value((int64_t)index)});
}

static Value transform(Call *call, const Value *args) {
    Value results = nested_value(call->arena, args[0].count);
    for (size_t i = 0; i < results.count && goes_on(call, i); i++)
        results.items[i] = apply_to_item(call, args[0], i);
    return results;
}

static Value filter(Call *call, const Value *args) {
    Value kept = array_with_room(call, args[0].count);
    for (size_t i = 0; i < args[0].count && goes_on(call, i); i++)
        if (is_true(apply_to_item(call, args[0], i)))
            array_add(&kept, args[0].items[i]);
    return kept;
}

// Stops at the first `decisive` answer. Failing that, a NULL answer makes the result NULL.
static Value search(Call *call, Value array, bool decisive) {
    Value result = integer_value(!decisive);
    for (size_t i = 0; i < array.count && goes_on(call, i); i++) {
        Value answer = apply_to_item(call, array, i);
        if (answer.is_null)
            result = NULL_VALUE;
        else if (answer.integer == decisive)
            return answer;
    }
    return result;
}

static Value exists(Call *call, const Value *args) {
    return search(call, args[0], true);
}

static Value forall(Call *call, const Value *args) {
    return search(call, args[0], false);
}

static Value aggregate(Call *call, const Value *args) {
    if (args[0].is_null)
        return NULL_VALUE;
    // Only the latest total is kept, or a growing one would take memory by the square.
    Arena *results = call->arena, turns[2] = {0};
    Value total = args[1];
    for (size_t i = 0; i < args[0].count && goes_on(call, i); i++) {
        call->arena = &turns[i % 2];
        arena_reset(call->arena);
        total = call_lambda(call, 2, (Value[]){total, args[0].items[i]});
    }
    call->arena = results;
    total = value_copy(results, call->types[1], total);
    arena_free(&turns[0]);
    arena_free(&turns[1]);
    return call->count == 4 ? call_lambda(call, 3, &total) : total;
}

static Value zip_with(Call *call, const Value *args) {
    Value results = nested_value(call->arena, MAX(args[0].count, args[1].count));
    for (size_t i = 0; i < results.count && goes_on(call, i); i++)
        results.items[i] = call_lambda(
            call, 2,
            (Value[]){item_or_null(args[0], (int64_t)i), item_or_null(args[1], (int64_t)i)});
    return results;
}

typedef bool GoesBefore(Call *call, Value a, Value b);

static bool ascending(Call *call, Value a, Value b) {
    return value_compare(call->type->element, a, b) < 0;
}

static bool descending(Call *call, Value a, Value b) {
    return ascending(call, b, a);
}

static bool ascending_nulls_last(Call *call, Value a, Value b) {
    return a.is_null || b.is_null ? !a.is_null : ascending(call, a, b);
}

static bool by_lambda(Call *call, Value a, Value b) {
    Value order = call_lambda(call, 1, (Value[]){a, b});
    if (order.is_null && !call->failed)
        call_fail(call, "COMPARATOR_RETURNS_NULL", "The lambda gives NULL for %s and %s.",
                  call_show(call, call->type->element, a), call_show(call, call->type->element, b));
    return !order.is_null && order.integer < 0;
}

// Asks the same questions as the JVM does of a short array, so that even a lambda that never
// says "equal" gives the same order: take the leading run, then insert the rest by bisection.
static void sort_short(Call *call, GoesBefore *before, Value *items, size_t count) {
    if (count < 2)
        return;
    bool falls = before(call, items[1], items[0]);
    size_t run = 2;
    while (run < count && before(call, items[run], items[run - 1]) == falls)
        run++;
    for (size_t i = 0; falls && i < run / 2; i++) {
        Value item = items[i];
        items[i] = items[run - 1 - i];
        items[run - 1 - i] = item;
    }
    for (; run < count; run++) {
        Value item = items[run];
        size_t low = 0;
        for (size_t high = run; low < high;) {
            size_t middle = (low + high) / 2;
            if (before(call, item, items[middle]))
                high = middle;
            else
                low = middle + 1;
        }
        memmove(&items[low + 1], &items[low], (run - low) * sizeof item);
        items[low] = item;
    }
}

static void sort_stable(Call *call, GoesBefore *before, Value *items, size_t count, Value *spare) {
    if (count < SHORT_SORT) {
        sort_short(call, before, items, count);
        return;
    }
    if (call->failed || (count > ITEMS_BETWEEN_POLLS && call_cancelled(call)))
        return;
    size_t half = count / 2;
    sort_stable(call, before, items, half, spare);
    sort_stable(call, before, items + half, count - half, spare);
    memcpy(spare, items, half * sizeof *items);
    for (size_t left = 0, right = half, out = 0; left < half; out++)
        items[out] = right < count && before(call, items[right], spare[left]) ? items[right++]
                                                                              : spare[left++];
}

static Value sorted(Call *call, Value array, GoesBefore *before) {
    Value result = concatenated(call, &array, 1);
    if (!call->failed)
        sort_stable(call, before, result.items, result.count,
                    NEW_ARRAY(call->arena, Value, result.count / 2));
    return result;
}

static Value sort_array(Call *call, const Value *args) {
    return sorted(call, args[0], call->count == 1 || args[1].integer ? ascending : descending);
}

static Value array_sort(Call *call, const Value *args) {
    return sorted(call, args[0], call->count == 1 ? ascending_nulls_last : by_lambda);
}

static const Implementation rows[] = {
    {"transform", transform},
    {"filter", filter},
    {"exists", exists},
    {"forall", forall},
    {"aggregate", aggregate, SEES_NULLS},
    {"zip_with", zip_with},
    {"sort_array", sort_array},
    {"array_sort", array_sort},
};

IMPLEMENTATIONS(array_lambda_implementations, rows);
