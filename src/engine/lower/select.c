// Lowering a SELECT as a stack of simple ones: filter, group, windows, generator, result.
#include "base/text.h"
#include "engine/lower/lower.h"

// SQLite compiles nested subqueries by recursion, so a taller stack is cut into stages.
enum { MOST_LAYERS = 16 };

typedef enum { LAYER_PLAIN, LAYER_GROUP, LAYER_DISTINCT } LayerKind;

typedef struct Layer {
    LayerKind kind;
    const struct Layer *below; // NULL when it reads FROM itself
    Expr *filter;
    const Relation *generator;
    ColumnList passed, computed;
    int height;     // how many layers are below it in the same statement
    bool is_staged; // it is a statement of its own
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
    layer.height = layer.below && !layer.below->is_staged ? layer.below->height + 1 : 0;
    layer.is_staged = (layer.is_staged || layer.height >= MOST_LAYERS) &&
                      layer.kind == LAYER_PLAIN && !lowering->is_correlated;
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

static bool comes_of_groups_alone(Arena *arena, const Query *query, const Column *result) {
    ColumnList used = {0};
    expr_collect_columns(arena, result->definition, &used);
    EACH(column, used)
        if (column_index(query->keys, *column) < 0 && column_index(query->aggregates, *column) < 0)
            return false;
    return result->definition->kind != EXPR_COLUMN;
}

// Databricks computes the select list along with the aggregates, so only a condition on the keys,
// which it tests before grouping, guards the list.
static void push_having(Lowering *lowering, Stack *stack, const Query *query) {
    Arena *arena = lowering->arena;
    ExprList conjuncts = {0};
    expr_collect_conjuncts(arena, query->having, &conjuncts);
    Expr *on_keys = CLONE(arena, query->having);
    on_keys->args = (ExprList){0};
    EACH(conjunct, conjuncts)
        if (!expr_uses_any(arena, *conjunct, query->aggregates))
            PUSH(arena, on_keys->args, *conjunct);
    ColumnList results = {0};
    EACH(column, query->columns)
        if (on_keys->args.count < conjuncts.count && comes_of_groups_alone(arena, query, *column))
            PUSH(arena, results, *column);
    stack->filter = on_keys->args.count ? on_keys : NULL;
    compute(lowering, stack, results);
    stack->filter = query->having;
}

static void push_groups(Lowering *lowering, Stack *stack, const Query *query) {
    ColumnList computed_keys = {0}, results = {query->aggregates.at, query->aggregates.count, 0};
    EACH(key, query->keys)
        if ((*key)->is_inline)
            PUSH(lowering->arena, computed_keys, *key);
    // Each grouping set reads the input anew.
    if (computed_keys.count || query->sets.count > 1)
        push_layer(lowering, stack,
                   (Layer){.passed = stack->columns,
                           .computed = computed_keys,
                           .is_staged = query->sets.count > 1});
    push_layer(lowering, stack, (Layer){LAYER_GROUP, .passed = query->keys, .computed = results});
    if (query->grouping_id)
        PUSH(lowering->arena, stack->columns, query->grouping_id);
    if (query->having)
        push_having(lowering, stack, query);
}

static void push_generator(Lowering *lowering, Stack *stack, const Relation *generator) {
    if (generator->left)
        push_generator(lowering, stack, generator->left);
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
        if (!lowering->computed[(*column)->id] && (*column)->definition->kind != EXPR_COLUMN &&
            column_index(used, *column) >= 0)
            PUSH(arena, reused, *column);
    }
    return reused;
}

static Stack build_stack(Lowering *lowering, const Query *query) {
    Stack stack = {.filter = query->where,
                   .columns = query->from ? query->from->columns : (ColumnList){0}};
    EACH(column, query->columns)
        lowering->computed[(*column)->id] = false;
    if (query->is_grouped)
        push_groups(lowering, &stack, query);
    bool generates_last = false;
    for (const Relation *generator = query->generator; generator; generator = generator->left)
        generates_last |= expr_uses_any(lowering->arena, generator->call, query->windows);
    if (query->generator && !generates_last)
        push_generator(lowering, &stack, query->generator);
    compute_in_order(lowering, &stack, query->windows);
    if (query->qualify)
        stack.filter = query->qualify;
    if (generates_last)
        push_generator(lowering, &stack, query->generator);
    compute_in_order(lowering, &stack, reused_results(lowering, query));
    return stack;
}

static const char *lower_layer(Lowering *lowering, const Query *query, const Layer *layer);

typedef struct {
    const Query *query;
    const Layer *layer;
} LayerOf;

static const char *write_layer(Lowering *lowering, const void *context) {
    const LayerOf *of = context;
    return lower_layer(lowering, of->query, of->layer);
}

static const char *lower_below(Lowering *lowering, const Query *query, const Layer *below) {
    if (!below->is_staged)
        return arena_printf(lowering->arena, "(%s)", lower_layer(lowering, query, below));
    ColumnList columns = {below->passed.at, below->passed.count, 0};
    EACH(column, below->computed)
        PUSH(lowering->arena, columns, *column);
    return staged(lowering, columns, write_layer, &(LayerOf){query, below});
}

// FROM and WHERE. What is selected from them must have been lowered already.
static const char *lower_input(Lowering *lowering, const Query *query, const Layer *layer) {
    Arena *arena = lowering->arena;
    const Relation *from = layer->below ? NULL : query->from;
    bool joins = from && from->kind == RELATION_JOIN;
    ExprList conjuncts = {0};
    if (layer->filter)
        expr_collect_conjuncts(arena, layer->filter, &conjuncts);
    from = joins ? absorb_links(lowering, from, &conjuncts) : from;
    ColumnList keys =
        from && !joins ? correlation_keys(lowering, from, conjuncts) : (ColumnList){0};
    Filter filter = lower_filter(lowering, conjuncts, joins);
    if (joins && filter.late) {
        // The join is a guard too: what may fail sees only the rows that it kept.
        NameList list = {0};
        list_used(lowering, &list, from->columns);
        return arena_printf(arena, " FROM (SELECT %s FROM %s%s" BARRIER ")%s",
                            list_text(lowering, list), lower_relation(lowering, from),
                            filter_clause(lowering, "WHERE", (Filter){filter.early}),
                            filter_clause(lowering, "WHERE", (Filter){.late = filter.late}));
    }
    const char *generated = "";
    if (layer->generator) {
        const Expr *call = layer->generator->call;
        generated =
            arena_printf(arena, "%s%s", layer->generator->is_outer ? " LEFT JOIN " : " CROSS JOIN ",
                         lower_unnest(lowering, layer->generator->columns, call->type,
                                      lower_expression(lowering, call).text));
    }
    const char *rows = layer->below ? lower_below(lowering, query, layer->below)
                       : keys.count ? lower_side(lowering, from, keys)
                       : from       ? lower_relation(lowering, from)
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
        const char *key = is_key ? lower_normal(lowering, query->keys.at[i]->type, name) : "NULL";
        PUSH(arena, list, arena_printf(arena, "%s AS %s", key, name));
        if (is_key)
            PUSH(arena, keys, key);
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
    return join_selects(lowering, parts, " UNION ALL ");
}

static const char *lower_layer(Lowering *lowering, const Query *query, const Layer *layer) {
    if (layer->kind == LAYER_GROUP)
        return arena_printf(lowering->arena, "%s" BARRIER, lower_groups(lowering, query, layer));
    NameList list = {0};
    if (layer->kind == LAYER_DISTINCT) {
        EACH(column, layer->passed)
            PUSH(lowering->arena, list,
                 arena_printf(
                     lowering->arena, "%s AS c%d",
                     lower_normal(lowering, (*column)->type, lower_column(lowering, *column)),
                     (*column)->id));
    } else {
        list_used(lowering, &list, layer->passed);
        list_computed(lowering, &list, layer->computed);
    }
    return arena_printf(lowering->arena, "SELECT %s%s%s" BARRIER,
                        layer->kind == LAYER_DISTINCT ? "DISTINCT " : "", list_text(lowering, list),
                        lower_input(lowering, query, layer));
}

static void push_distinct(Lowering *lowering, Stack *stack, const Query *query) {
    ColumnList rest = {0};
    EACH(column, query->columns)
        if (!lowering->computed[(*column)->id])
            PUSH(lowering->arena, rest, *column);
    compute_in_order(lowering, stack, rest);
    push_layer(lowering, stack, (Layer){LAYER_DISTINCT, .passed = query->columns});
}

static long long row_count(Lowering *lowering, const Expr *expr, long long absent) {
    Value value = expr ? lower_constant(lowering, expr) : integer_value(absent);
    long long count = value.integer;
    if (expr && (value.is_null || count < 0))
        fail(lowering->program->error, "INVALID_LIMIT_LIKE_EXPRESSION", expr->span,
             "This can't be negative or NULL.");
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
