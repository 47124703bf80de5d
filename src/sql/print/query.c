// Printing queries and their FROM clauses.
#include "base/text.h"
#include "sql/print/printer.h"
#include "sql/quote.h"
#include "sql/rewrite/qualify.h"

static void put_query(Printer *printer, const Query *query, bool named);

static Bytes address_of(const Cte *const *cte) {
    return (Bytes){(const char *)cte, sizeof(void *)};
}

static NameList path_of(Printer *printer, const Relation *table) {
    const PrintOptions *options = printer->options;
    if (!table->cte)
        return options->locate ? options->locate(options->context, table->source)
                               : table->source->path;
    NameList path = {0};
    PUSH(printer->arena, path, map_find(printer->renamed_ctes, address_of(&table->cte))->value);
    return path;
}

// Gives each relation a qualifier that no other in scope has, and its columns distinct names.
static void name_relations(Printer *printer, const Relation *relation) {
    if (relation->kind == RELATION_JOIN) {
        name_relations(printer, relation->left);
        name_relations(printer, relation->right);
        return;
    }
    NameList path = relation->kind == RELATION_TABLE ? path_of(printer, relation) : (NameList){0};
    const char *wanted = relation->alias ? relation->alias
                         : path.count    ? path.at[path.count - 1]
                                         : "t";
    const char *qualifier = wanted;
    for (int number = 2; name_index(printer->qualifiers, qualifier) >= 0; number++)
        qualifier = arena_printf(printer->arena, "%s_%d", wanted, number);
    PUSH(printer->arena, printer->qualifiers, qualifier);
    Map taken = {.arena = printer->arena};
    EACH(column, relation->columns)
        printer->spellings[(*column)->id] =
            (Spelling){unique_name(&taken, (*column)->name), qualifier};
}

static const char *spelled(const Printer *printer, const Column *column) {
    const char *name = printer->spellings[column->id].name;
    return name ? name : column->name;
}

static void put_names(Printer *printer, ColumnList columns, bool parenthesized) {
    put(printer, parenthesized ? "(" : "");
    EACH(column, columns) {
        put(printer, column == columns.at ? "" : ", ");
        put_name(printer, spelled(printer, *column));
    }
    put(printer, parenthesized ? ")" : "");
}

static bool renames(const Printer *printer, ColumnList columns, FieldList original) {
    for (int i = 0; i < columns.count; i++)
        if (!same_text(spelled(printer, columns.at[i]), original.at[i].name))
            return true;
    return false;
}

static void put_rows(Printer *printer, ExprRows rows) {
    size_t start = printer->out->length;
    put(printer, "VALUES");
    printer->indent++;
    EACH(row, rows) {
        put(printer, row == rows.at ? "" : ",");
        new_line(printer);
        // A lone struct in parentheses would be taken for the row itself.
        bool wrapped = row->count == 1 && expr_is_call(expr_as_written(row->at[0]), "struct");
        put(printer, wrapped ? "struct(" : "(");
        EACH(cell, *row) {
            put(printer, cell == row->at ? "" : ", ");
            put_expression(printer, *cell, PRECEDENCE_NONE);
        }
        put(printer, ")");
    }
    printer->indent--;
    join_if_short(printer, start);
}

static void put_relation(Printer *printer, const Relation *relation);

static void put_join(Printer *printer, const Relation *join) {
    static const char *const words[] = {
        [JOIN_INNER] = "INNER JOIN ",    [JOIN_LEFT] = "LEFT JOIN ",
        [JOIN_RIGHT] = "RIGHT JOIN ",    [JOIN_FULL] = "FULL JOIN ",
        [JOIN_CROSS] = "CROSS JOIN ",    [JOIN_SEMI] = "LEFT SEMI JOIN ",
        [JOIN_ANTI] = "LEFT ANTI JOIN ",
    };
    put_relation(printer, join->left);
    new_line(printer);
    const Relation *right = join->right;
    // LATERAL VIEW may only come last in FROM, whereas a lateral join may come anywhere.
    bool pads = right->is_view && right->is_outer;
    put(printer, words[pads ? JOIN_LEFT : join->join]);
    put(printer, right->kind == RELATION_JOIN ? "(" : right->is_lateral ? "LATERAL " : "");
    put_relation(printer, right);
    put(printer, right->kind == RELATION_JOIN ? ")" : "");
    // Without a condition, Spark forgets that a lateral join to a generator is a left one.
    if (!join->condition && right->call && right->is_lateral && (pads || join->join == JOIN_LEFT))
        put(printer, " ON TRUE");
    if (join->condition && right->call && join->condition->kind == EXPR_LITERAL) {
        put(printer, " ON ");
        put_expression(printer, join->condition, PRECEDENCE_NONE);
    } else if (join->condition) {
        size_t start = printer->out->length;
        printer->indent++;
        new_line(printer);
        put(printer, "ON ");
        printer->indent--;
        put_expression(printer, guarded_join_condition(&printer->guards, join), PRECEDENCE_NONE);
        join_if_short(printer, start);
    }
}

// The subquery that QUALIFY becomes spells the same columns in its own way.
static void put_derived(Printer *printer, const Relation *relation) {
    ColumnList columns = relation->columns;
    Spelling *outside = NEW_ARRAY(printer->arena, Spelling, columns.count);
    for (int i = 0; i < columns.count; i++) {
        outside[i] = printer->spellings[columns.at[i]->id];
        printer->spellings[columns.at[i]->id] = (Spelling){0};
    }
    put_subquery(printer, relation->query, true);
    for (int i = 0; i < columns.count; i++)
        printer->spellings[columns.at[i]->id] = outside[i];
}

static void put_relation(Printer *printer, const Relation *relation) {
    Arena *arena = printer->arena;
    const char *own_name = "";
    FieldList original = {0};
    switch (relation->kind) {
    case RELATION_JOIN: put_join(printer, relation); return;
    case RELATION_TABLE: {
        NameList path = path_of(printer, relation);
        put(printer, quote_path(arena, path));
        own_name = path.at[path.count - 1];
        original = relation->cte ? columns_as_fields(arena, relation->cte->columns)
                                 : relation->source->columns;
        break;
    }
    case RELATION_GENERATOR: {
        const Query *query = printer->query;
        printer->query = &(Query){0}; // Its arguments come from elsewhere, so they are qualified.
        put_expression(printer, relation->call, PRECEDENCE_NONE);
        printer->query = query;
        original = relation->call->type->element->fields;
        break;
    }
    case RELATION_QUERY:
    case RELATION_PIVOT:
    case RELATION_UNPIVOT:
        put_derived(printer, relation);
        original = columns_as_fields(arena, relation->query->columns);
        break;
    }
    const char *qualifier = printer->spellings[relation->columns.at[0]->id].qualifier;
    bool renamed = renames(printer, relation->columns, original);
    if (renamed || !same_text(qualifier, own_name)) {
        put(printer, " AS ");
        put_name(printer, qualifier);
    }
    if (renamed)
        put_names(printer, relation->columns, true);
}

// Whether the columns from `start` on are exactly what * gives.
static bool is_star(const Printer *printer, const Query *query, int start) {
    if (!query->from || start + query->from->columns.count > query->columns.count)
        return false;
    for (int i = 0; i < query->from->columns.count; i++) {
        const Column *column = query->columns.at[start + i], *input = query->from->columns.at[i];
        if (!(column->from_star || column->is_hidden) || !column->definition->column ||
            column->definition->column->id != input->id ||
            !same_text(column->name, spelled(printer, input)))
            return false;
    }
    return true;
}

// Returns how many columns it wrote.
static int put_item(Printer *printer, const Query *query, int index, bool named) {
    const Column *column = query->columns.at[index], *input = column->definition->column;
    if (is_star(printer, query, index)) {
        put(printer, "*");
        return query->from->columns.count;
    }
    for (const Relation *generator = query->generator; generator; generator = generator->left) {
        if (input != generator->columns.at[0])
            continue;
        put_expression(printer, generator->call, PRECEDENCE_NONE);
        put(printer, " AS ");
        put_names(printer, generator->columns, generator->columns.count > 1);
        return generator->columns.count;
    }
    put_expression(printer, column->definition, PRECEDENCE_NONE);
    bool is_plain = input && !is_spelled_out(printer, input);
    if (is_plain ? !same_text(column->name, spelled(printer, input))
                 : named || !column->is_unnamed) {
        put(printer, " AS ");
        put_name(printer, column->name);
    }
    return 1;
}

static void put_clause(Printer *printer, const char *keyword, const Expr *expr) {
    if (!expr)
        return;
    new_line(printer);
    put(printer, keyword);
    if (expr == printer->query->where || expr == printer->query->having)
        put_condition(printer, expr);
    else
        put_expression(printer, expr, PRECEDENCE_NONE);
}

static void put_group_by(Printer *printer, const Query *query) {
    Arena *arena = printer->arena;
    new_line(printer);
    size_t start = printer->out->length;
    put(printer, "GROUP BY");
    printer->indent++;
    EACH(key, query->keys) {
        put(printer, key == query->keys.at ? "" : ",");
        new_line(printer);
        put_key(printer, expr_column(arena, *key, NO_SPAN));
    }
    if (query->sets.count) {
        new_line(printer);
        put(printer, "GROUPING SETS (");
        EACH(set, query->sets) {
            put(printer, set == query->sets.at ? "(" : ", (");
            EACH(position, *set) {
                put(printer, position == set->at ? "" : ", ");
                put_key(printer, expr_column(arena, query->keys.at[*position], NO_SPAN));
            }
            put(printer, ")");
        }
        put(printer, ")");
    }
    printer->indent--;
    join_if_short(printer, start);
}

static void put_select(Printer *printer, const Query *query, bool named) {
    if (query->from)
        name_relations(printer, query->from);
    size_t start = printer->out->length;
    put(printer, query->distinct ? "SELECT DISTINCT" : "SELECT");
    printer->indent++;
    for (int i = 0; i < query->columns.count;) {
        put(printer, i ? "," : "");
        new_line(printer);
        i += put_item(printer, query, i, named);
    }
    printer->indent--;
    join_if_short(printer, start);
    if (query->from) {
        new_line(printer);
        put(printer, "FROM ");
        put_relation(printer, query->from);
    }
    put_clause(printer, "WHERE ", query->where);
    if (query->keys.count || query->sets.count) {
        put_group_by(printer, query);
    } else if (query->is_grouped && !query->aggregates.count && !query->having) {
        new_line(printer);
        put(printer, "HAVING TRUE");
    }
    printer->prefers_aliases = query->sets.count > 0;
    put_clause(printer, "HAVING ", query->having);
    printer->prefers_aliases = false;
    put_clause(printer, "QUALIFY ", query->qualify);
    if (query->order.count) {
        new_line(printer);
        printer->in_order_by = true;
        put_sort_keys(printer, query->order);
        printer->in_order_by = false;
    }
    put_clause(printer, "LIMIT ", query->limit);
    put_clause(printer, "OFFSET ", query->offset);
}

static void put_set_operation(Printer *printer, const Query *query, bool named) {
    EACH(operand, query->operands) {
        const Query *part = *operand;
        if (operand != query->operands.at) {
            new_line(printer);
            put(printer, query->kind == QUERY_UNION    ? "UNION"
                         : query->kind == QUERY_EXCEPT ? "EXCEPT"
                                                       : "INTERSECT");
            put(printer, query->distinct ? "" : " ALL");
            new_line(printer);
        }
        if (part->kind != QUERY_SELECT || part->ctes.count || part->order.count || part->limit ||
            part->offset)
            put_subquery(printer, part, named);
        else
            put_query(printer, part, named);
    }
}

static void open_block(Printer *printer) {
    put(printer, "(");
    printer->indent++;
    new_line(printer);
}

static void close_block(Printer *printer) {
    printer->indent--;
    new_line(printer);
    put(printer, ")");
}

static void start_cte(Printer *printer, const char *name, bool first) {
    if (!first) {
        put(printer, ",");
        buffer_add_char(printer->out, '\n');
        new_line(printer);
    }
    put_name(printer, name);
}

static void start_tree(Printer *printer, const Checked *checked) {
    printer->spellings = NEW_ARRAY(printer->arena, Spelling, checked->column_count);
    printer->guards.may_fail = NEW_ARRAY(printer->arena, bool, checked->column_count);
}

static void put_given(Printer *printer, const NamedQuery *named) {
    Printer before = *printer;
    start_tree(printer, named->query);
    open_block(printer);
    put_query(printer, named->query->query, true);
    close_block(printer);
    map_put(&printer->given, name_fold(printer->arena, named->name),
            (void *)query_hazards(&printer->guards, named->query->query));
    printer->spellings = before.spellings;
    printer->guards.may_fail = before.guards.may_fail;
}

static const Hazards *hazards_of_source(void *context, const Source *source) {
    Printer *printer = context;
    NameList path = path_of(printer, &(Relation){.source = source});
    return path.count == 1 ? map_get(&printer->given, name_fold(printer->arena, path.at[0])) : NULL;
}

static void put_with(Printer *printer, const Query *query, NamedQueryList given) {
    if (!given.count && !query->ctes.count)
        return;
    bool recursive = false;
    EACH(cte, query->ctes)
        recursive |= (*cte)->is_recursive;
    put(printer, recursive ? "WITH RECURSIVE " : "WITH ");
    EACH(named, given) {
        start_cte(printer, named->name, named == given.at);
        put(printer, " AS ");
        put_given(printer, named);
    }
    EACH(each, query->ctes) {
        const Cte *cte = *each;
        const char *name = unique_name(&printer->cte_names, cte->name);
        map_entry(printer->renamed_ctes, address_of(&cte))->value = (void *)name;
        start_cte(printer, name, !given.count && each == query->ctes.at);
        if (cte->aliases.count)
            put_names(printer, cte->columns, true);
        if (cte->level_limit)
            buffer_printf(printer->out, " MAX RECURSION LEVEL %d", cte->level_limit);
        put(printer, " AS ");
        open_block(printer);
        put_query(printer, cte->query, !cte->aliases.count);
        query_hazards(&printer->guards, cte->query);
        close_block(printer);
    }
    buffer_add_char(printer->out, '\n');
    new_line(printer);
}

static void put_whole(Printer *printer, const Query *query, bool named, NamedQueryList given) {
    const Query *around = printer->query;
    bool in_order_by = printer->in_order_by, prefers_aliases = printer->prefers_aliases;
    int qualifiers = printer->qualifiers.count;
    printer->query = query = qualify_as_subquery(printer->arena, query);
    printer->in_order_by = printer->prefers_aliases = false;
    put_with(printer, query, given);
    switch (query->kind) {
    case QUERY_SELECT: put_select(printer, query, named); break;
    case QUERY_VALUES: put_rows(printer, query->rows); break;
    case QUERY_UNION:
    case QUERY_INTERSECT:
    case QUERY_EXCEPT: put_set_operation(printer, query, named); break;
    }
    printer->query = around;
    printer->in_order_by = in_order_by;
    printer->prefers_aliases = prefers_aliases;
    printer->qualifiers.count = qualifiers;
}

static void put_query(Printer *printer, const Query *query, bool named) {
    put_whole(printer, query, named, (NamedQueryList){0});
}

void put_subquery(Printer *printer, const Query *query, bool named) {
    if (!printer->spellings) {
        put(printer, "(SELECT …)");
        return;
    }
    size_t start = printer->out->length;
    open_block(printer);
    put_query(printer, query, named);
    close_block(printer);
    if (!query->ctes.count)
        join_if_short(printer, start);
}

// A CTE of the query's own must not hide a table that is read by a bare name.
static void reserve_sources(Printer *printer, const Checked *checked) {
    EACH(source, checked->sources) {
        NameList path = path_of(printer, &(Relation){.source = *source});
        if (path.count == 1)
            unique_name(&printer->cte_names, path.at[0]);
    }
}

void print_query(Buffer *out, const Checked *checked, const PrintOptions *options) {
    static const PrintOptions defaults;
    Map renamed_ctes = {.arena = out->arena};
    Printer printer = {.arena = out->arena,
                       .out = out,
                       .options = options ? options : &defaults,
                       .indent = options ? options->indent : 0,
                       .given = {.arena = out->arena},
                       .cte_names = {.arena = out->arena},
                       .renamed_ctes = &renamed_ctes};
    printer.guards = (Guards){.arena = out->arena,
                              .known = {.arena = out->arena},
                              .of_source = hazards_of_source,
                              .context = &printer};
    start_tree(&printer, checked);
    reserve_sources(&printer, checked);
    EACH(named, printer.options->with)
        reserve_sources(&printer, named->query);
    put_whole(&printer, checked->query, false, printer.options->with);
}
