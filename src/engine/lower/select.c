// Lowering a SELECT as a stack of simple ones: filter, group, windows, generator, result.
#include "base/text.h"
#include "engine/lower/lower.h"

typedef enum { LAYER_PLAIN, LAYER_GROUP, LAYER_DISTINCT } LayerKind;

typedef struct Layer {
    LayerKind kind;
    const struct Layer *below; // NULL when it reads FROM itself
    Expr *filter;
    const Relation *generator;
    ColumnList passed, computed;
} Layer;

// The layers so far, and what the next one will read.
typedef struct {
    const Layer *top;
    Expr *filter; // not yet applied
    ColumnList columns;
} Stack;

static void push_layer(Lowering *lowering, Stack *stack, Layer layer) {
    layer.below = stack->top;
    layer.filter = stack->filter;
    ColumnList columns = {layer.passed.at, layer.passed.count, 0};
    EACH(column, layer.computed) {
        PUSH(lowering->arena, columns, *column);
        lowering->computed[(*column)->id] = true;
    }
    *stack = (Stack){.top = CLONE(lowering->arena, &layer), .columns = columns};
}

static void compute(Lowering *lowering, Stack *stack, ColumnList columns) {
    if (columns.count)
        push_layer(lowering, stack, (Layer){.passed = stack->columns, .computed = columns});
}

// Computes each of `columns` in a layer above those of them that it uses.
static void compute_in_order(Lowering *lowering, Stack *stack, ColumnList columns) {
    ColumnList batch = {0};
    EACH(column, columns) {
        ColumnList used = {0};
        expr_collect_columns(lowering->arena, (*column)->definition, &used);
        EACH(other, used) {
            if (column_index(batch, *other) >= 0) {
                compute(lowering, stack, batch);
                batch = (ColumnList){0};
            }
        }
        PUSH(lowering->arena, batch, *column);
    }
    compute(lowering, stack, batch);
}

static void push_groups(Lowering *lowering, Stack *stack, const Query *query) {
    ColumnList computed_keys = {0}, results = {query->aggregates.at, query->aggregates.count, 0};
    EACH(key, query->keys)
        if ((*key)->is_inline)
            PUSH(lowering->arena, computed_keys, *key);
    compute(lowering, stack, computed_keys);
    push_layer(lowering, stack, (Layer){LAYER_GROUP, .passed = query->keys, .computed = results});
    if (query->grouping_id)
        PUSH(lowering->arena, stack->columns, query->grouping_id);
    stack->filter = query->having;
}

static void push_generator(Lowering *lowering, Stack *stack, const Relation *generator) {
    push_layer(lowering, stack, (Layer){.passed = stack->columns});
    EACH(column, generator->columns)
        PUSH(lowering->arena, stack->columns, *column);
    push_layer(lowering, stack, (Layer){.passed = stack->columns, .generator = generator});
}

// The result columns that later ones, or ORDER BY, use: each must be computed just once.
static ColumnList reused_results(Lowering *lowering, const Query *query) {
    Arena *arena = lowering->arena;
    ColumnList used = {0}, reused = {0};
    EACH(column, query->columns)
        if ((*column)->definition->kind != EXPR_COLUMN || (*column)->definition->column->definition)
            expr_collect_columns(arena, (*column)->definition, &used);
    EACH(key, query->order)
        expr_collect_columns(arena, key->expr, &used);
    EACH(column, query->columns) {
        lowering->computed[(*column)->id] = false;
        if ((*column)->definition->kind != EXPR_COLUMN && column_index(used, *column) >= 0)
            PUSH(arena, reused, *column);
    }
    return reused;
}

static Stack build_stack(Lowering *lowering, const Query *query) {
    Stack stack = {.filter = query->where,
                   .columns = query->from ? query->from->columns : (ColumnList){0}};
    if (query->is_grouped)
        push_groups(lowering, &stack, query);
    compute_in_order(lowering, &stack, query->windows);
    if (query->qualify)
        stack.filter = query->qualify;
    if (query->generator)
        push_generator(lowering, &stack, query->generator);
    compute_in_order(lowering, &stack, reused_results(lowering, query));
    return stack;
}

static const char *lower_layer(Lowering *lowering, const Query *query, const Layer *layer);

// FROM and WHERE. What is selected from them must have been lowered already.
static const char *lower_input(Lowering *lowering, const Query *query, const Layer *layer) {
    Arena *arena = lowering->arena;
    const Relation *from = layer->below ? NULL : query->from;
    bool joins = from && from->kind == RELATION_JOIN;
    ExprList conjuncts = {0};
    if (layer->filter)
        expr_collect_conjuncts(arena, layer->filter, &conjuncts);
    Filter filter = lower_filter(lowering, conjuncts, joins);
    if (joins && filter.late) {
        // The join is a guard too: what may fail sees only the rows that it kept.
        NameList list = {0};
        list_used(lowering, &list, from->columns);
        return arena_printf(arena, " FROM (SELECT %s FROM %s%s" BARRIER ") WHERE %s",
                            list_text(lowering, list), lower_relation(lowering, from),
                            filter_clause(lowering, "WHERE", (Filter){filter.early}), filter.late);
    }
    const char *generated = "";
    if (layer->generator) {
        const Expr *call = layer->generator->call;
        generated =
            arena_printf(arena, "%s%s", layer->generator->is_outer ? " LEFT JOIN " : " CROSS JOIN ",
                         lower_unnest(lowering, layer->generator->columns, call->type,
                                      lower_expression(lowering, call).text));
    }
    const char *rows = layer->below
                           ? arena_printf(arena, "(%s)", lower_layer(lowering, query, layer->below))
                       : from ? lower_relation(lowering, from)
                              : "(SELECT 1)";
    return arena_printf(arena, " FROM %s%s%s", rows, generated,
                        filter_clause(lowering, "WHERE", filter));
}

static void list_computed(Lowering *lowering, NameList *list, ColumnList columns) {
    EACH(column, columns)
        if (lowering->used[(*column)->id])
            PUSH(lowering->arena, *list,
                 arena_printf(lowering->arena, "%s AS c%d",
                              lower_expression(lowering, (*column)->definition).text,
                              (*column)->id));
}

// One grouping: by all the keys, or by those of one grouping set.
static const char *group_by(Lowering *lowering, const Query *query, const IntList *set,
                            NameList results, const char *input) {
    Arena *arena = lowering->arena;
    NameList list = {results.at, results.count, 0}, keys = {0};
    int64_t rolled_up = 0;
    for (int i = 0; i < query->keys.count; i++) {
        bool is_key = !set;
        for (int j = 0; set && j < set->count; j++)
            is_key |= set->at[j] == i;
        const char *name = lower_column(lowering, query->keys.at[i]);
        PUSH(arena, list, is_key ? name : arena_printf(arena, "NULL AS %s", name));
        if (is_key)
            PUSH(arena, keys, name);
        rolled_up = set ? rolled_up * 2 + !is_key : 0;
    }
    if (set)
        PUSH(arena, list,
             arena_printf(arena, "%lld AS c%d", (long long)rolled_up, query->grouping_id->id));
    // Without keys, only an aggregate makes this one row. Of no rows, Databricks makes no totals.
    PUSH(arena, list, "count(*)");
    return arena_printf(arena, "SELECT %s%s%s%s", list_text(lowering, list), input,
                        keys.count ? " GROUP BY "
                        : set      ? " HAVING count(*) > 0"
                                   : "",
                        names_join(arena, keys, ","));
}

static const char *lower_groups(Lowering *lowering, const Query *query, const Layer *layer) {
    NameList results = {0}, parts = {0};
    list_computed(lowering, &results, layer->computed);
    mark_used(lowering, query->keys);
    const char *input = lower_input(lowering, query, layer);
    if (!query->sets.count)
        return group_by(lowering, query, NULL, results, input);
    EACH(set, query->sets)
        PUSH(lowering->arena, parts, group_by(lowering, query, set, results, input));
    return names_join(lowering->arena, parts, " UNION ALL ");
}

static const char *lower_layer(Lowering *lowering, const Query *query, const Layer *layer) {
    if (layer->kind == LAYER_GROUP)
        return arena_printf(lowering->arena, "%s" BARRIER, lower_groups(lowering, query, layer));
    NameList list = {0};
    if (layer->kind == LAYER_DISTINCT) {
        EACH(column, layer->computed)
            lowering->computed[(*column)->id] = false;
        mark_used(lowering, layer->computed);
        EACH(column, layer->passed)
            lowering->computed[(*column)->id] = lowering->used[(*column)->id] = true;
    }
    list_used(lowering, &list, layer->passed);
    list_computed(lowering, &list, layer->computed);
    return arena_printf(lowering->arena, "SELECT %s%s%s" BARRIER,
                        layer->kind == LAYER_DISTINCT ? "DISTINCT " : "", list_text(lowering, list),
                        lower_input(lowering, query, layer));
}

static void push_distinct(Lowering *lowering, Stack *stack, const Query *query) {
    Layer layer = {LAYER_DISTINCT};
    EACH(column, query->columns) {
        if (lowering->computed[(*column)->id])
            PUSH(lowering->arena, layer.passed, *column);
        else
            PUSH(lowering->arena, layer.computed, *column);
    }
    push_layer(lowering, stack, layer);
}

static long long row_count(Lowering *lowering, const Expr *expr, long long absent) {
    long long count = expr ? lower_constant(lowering, expr).integer : absent;
    if (expr && count < 0)
        fail(lowering->program->error, "INVALID_LIMIT_LIKE_EXPRESSION", expr->span,
             "This can't be negative.");
    return count;
}

const char *lower_select(Lowering *lowering, const Query *query, ColumnList as) {
    Arena *arena = lowering->arena;
    Stack stack = build_stack(lowering, query);
    if (query->distinct)
        push_distinct(lowering, &stack, query);
    NameList list = {0};
    for (int i = 0; i < as.count; i++)
        if (lowering->used[as.at[i]->id])
            PUSH(arena, list,
                 arena_printf(arena, "%s AS c%d", lower_column(lowering, query->columns.at[i]),
                              as.at[i]->id));
    const char *order = lower_sort_keys(lowering, query->order);
    const char *input =
        lower_input(lowering, query, &(Layer){.below = stack.top, .filter = stack.filter});
    return arena_printf(arena, "SELECT %s%s%s LIMIT %lld OFFSET %lld", list_text(lowering, list),
                        input, order, row_count(lowering, query->limit, -1),
                        row_count(lowering, query->offset, 0));
}
