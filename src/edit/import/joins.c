// One join as a Join gem, which merges keys of the same name and numbers other clashes.
#include "edit/import/select.h"

typedef struct {
    const char *left, *right; // columns
    const char *shared;       // the name in USING
    bool is_key;              // in the gem's list, rather than in its condition
} Pair;

typedef struct {
    Select *select;
    Arena *arena;
    JoinKind kind;
    Side left, right;
    LIST(Pair) pairs;
    bool nulls_match, has_using;
    ExprList others; // conditions that are no pairs
    ExprList uses;   // the names and stars that are still to be written
} Joining;

// A bare name is taken for an unknown column only if the other side can't have it.
static const char *column_of(const Expr *expr, Scope scope, Scope other) {
    Found found = is_name(expr) ? find_column(scope, expr->path) : (Found){0};
    if (!found.column || found.qualifiers != expr->path.count - 1)
        return NULL;
    Found rival = find_column(other, expr->path);
    bool is_rivalled =
        rival.column &&
        (rival.qualifiers > found.qualifiers ||
         (rival.qualifiers == found.qualifiers && (found.is_guess || !rival.is_guess)));
    return is_rivalled || (found.is_guess && !found.qualifiers) ? NULL : found.column;
}

static bool read_pair(const Expr *condition, Scope left, Scope right, Pair *pair) {
    for (int i = 0; i < 2 && condition->args.count == 2; i++) {
        *pair = (Pair){column_of(condition->args.at[i], left, right),
                       column_of(condition->args.at[1 - i], right, left)};
        if (pair->left && pair->right)
            return true;
    }
    return false;
}

bool links_sides(const Expr *condition, Scope left, Scope right) {
    return expr_is_call(condition, "=") && read_pair(condition, left, right, &(Pair){0});
}

static void read_conditions(Joining *join, ExprList conditions) {
    EACH(condition, conditions) {
        Pair pair;
        bool nulls_match = expr_is_call(*condition, "<=>");
        if ((nulls_match || expr_is_call(*condition, "=")) &&
            (!join->pairs.count || nulls_match == join->nulls_match) &&
            read_pair(*condition, join->left.scope, join->right.scope, &pair)) {
            join->nulls_match = nulls_match;
            PUSH(join->arena, join->pairs, pair);
        } else {
            PUSH(join->arena, join->others, *condition);
        }
    }
}

static void read_using(Joining *join, const Relation *relation) {
    NameList names = relation->using_names;
    join->select->is_stuck |=
        relation->is_natural && (join->left.rows->is_open || join->right.rows->is_open);
    for (int i = 0; relation->is_natural && i < join->left.scope.count; i++) {
        Binding *binding = &join->left.scope.at[i];
        if (binding->name && !binding->needs_qualifier && !binding->is_hidden &&
            find_column(join->right.scope, (NameList){&binding->name, 1, 0}).column)
            PUSH(join->arena, names, binding->name);
    }
    EACH(name, names) {
        NameList path = {name, 1, 0};
        Pair pair = {find_column(join->left.scope, path).column,
                     find_column(join->right.scope, path).column, *name};
        join->select->is_stuck |= !pair.left || !pair.right;
        PUSH(join->arena, join->pairs, pair);
    }
    join->has_using = names.count;
    join->select->is_rearranged |= join->has_using;
}

static bool is_name_or_star(const Expr *expr) {
    return is_name(expr) || (expr->kind == EXPR_STAR) || expr->query;
}

static void list_uses(Joining *join) {
    EACH(expr, join->select->filters)
        collect_parts(join->arena, *expr, is_name_or_star, &join->uses);
    EACH(expr, join->select->ahead) {
        // The star of count(*) uses no column.
        ExprList parts = {0};
        collect_parts(join->arena, *expr, is_name_or_star, &parts);
        EACH(part, parts)
            if ((*part)->kind != EXPR_STAR || *part == *expr)
                PUSH(join->arena, join->uses, *part);
    }
}

// Whether anything later asks for this side's own value of the column.
static bool is_needed(const Joining *join, Scope scope, const char *column) {
    EACH(each, join->uses) {
        const Expr *use = *each;
        Found found = is_name(use) ? find_column(scope, use->path) : (Found){0};
        if (use->query || (found.qualifiers && same_name(found.column, column)))
            return true;
        for (int i = 0; use->kind == EXPR_STAR && i < scope.count; i++)
            if (scope.at[i].name && same_name(scope.at[i].column, column) &&
                qualifies(&scope.at[i], use->path, use->path.count) &&
                (use->path.count || !join->has_using))
                return true;
    }
    return false;
}

static bool is_built(const Joining *join) {
    return join->left.rows->node && join->right.rows->node;
}

static const Type *column_type(const Side *side, const char *column) {
    FieldList columns = side->rows->node->source.columns;
    return columns.at[field_index(columns, column)].type;
}

// Equal floating-point numbers may still differ in their sign.
static bool are_interchangeable(const Joining *join, const Pair *pair) {
    const Type *type = column_type(&join->left, pair->left);
    return join->kind == JOIN_INNER && type_equal(type, column_type(&join->right, pair->right)) &&
           !is_floating(type) && !is_nested(type);
}

static bool merging_loses(const Joining *join, const Pair *pair) {
    JoinKind kind = join->kind;
    if (!same_name(pair->left, pair->right) || kind == JOIN_SEMI || kind == JOIN_ANTI)
        return false;
    EACH(use, join->uses)
        if ((*use)->kind == EXPR_STAR && !(*use)->path.count && !is_built(join) && !join->has_using)
            return true;
    if ((kind == JOIN_RIGHT || kind == JOIN_FULL) && is_needed(join, join->left.scope, pair->left))
        return true;
    return kind != JOIN_RIGHT && is_built(join) && !are_interchangeable(join, pair) &&
           is_needed(join, join->right.scope, pair->right);
}

static bool is_merged(const Joining *join, const char *right) {
    EACH(pair, join->pairs)
        if (pair->is_key && same_name(pair->right, right) && same_name(pair->left, right))
            return true;
    return false;
}

static void add_bindings(Arena *arena, Scope *scope, Scope more, const char *port) {
    EACH(binding, more) {
        PUSH(arena, *scope, *binding);
        scope->at[scope->count - 1].port = port;
    }
}

static cJSON *join_settings(Joining *join) {
    static const char *const kinds[] = {
        [JOIN_INNER] = "inner", [JOIN_LEFT] = "left", [JOIN_RIGHT] = "right", [JOIN_FULL] = "full",
        [JOIN_CROSS] = "cross", [JOIN_SEMI] = "semi", [JOIN_ANTI] = "anti"};
    Arena *arena = join->arena;
    cJSON *settings = settings_new(join->select->importer);
    bool matches_all = !join->pairs.count && !join->others.count;
    json_set_text(settings, "type",
                  kinds[matches_all && join->kind == JOIN_INNER ? JOIN_CROSS : join->kind]);
    NameList parts = {0};
    EACH(pair, join->pairs) {
        if ((pair->is_key = !merging_loses(join, pair))) {
            cJSON *row = settings_add_row(settings, "keys");
            json_set_text(row, "left", arena_printf(arena, "in1.%s", pair->left));
            json_set_text(row, "right", arena_printf(arena, "in2.%s", pair->right));
        } else {
            PUSH(arena, parts,
                 arena_printf(arena, "in1.%s %s in2.%s", quote_name(arena, pair->left),
                              join->nulls_match ? "<=>" : "=", quote_name(arena, pair->right)));
        }
    }
    Select both = {join->select->importer, join->select->query, join->left.rows};
    add_bindings(arena, &both.scope, join->left.scope, "in1");
    add_bindings(arena, &both.scope, join->right.scope, "in2");
    const char *rest = rewrite_conditions(&both, join->others);
    join->select->is_stuck |= both.is_stuck;
    if (rest)
        PUSH(arena, parts,
             parts.count && join->others.count == 1 && expr_is_call(join->others.at[0], "or")
                 ? arena_printf(arena, "(%s)", rest)
                 : rest);
    if (matches_all && join->kind != JOIN_INNER)
        PUSH(arena, parts, "TRUE");
    json_set_text(settings, "condition", parts.count ? names_join(arena, parts, " AND ") : NULL);
    if (join->nulls_match && json_get(settings, "keys"))
        json_set_flag(settings, "nulls_match", true);
    return settings;
}

static const char *add_copy(Joining *join, cJSON *copies, NameList *taken, const char *qualifier,
                            const char *column) {
    Select around = *join->select;
    around.rows = join->right.rows;
    const char *name =
        unused_name(&around, arena_printf(join->arena, "%s_%s", qualifier, column), *taken);
    PUSH(join->arena, *taken, name);
    settings_add_column(copies, name, quote_name(join->arena, column));
    return name;
}

// While columns are unknown, so is which names the Join will number. Each column of the right
// side that is asked for by its table therefore gets a copy, under a name of its own.
static void copy_right_columns(Joining *join) {
    Arena *arena = join->arena;
    const Draft *left = join->left.rows;
    Scope *scope = &join->right.scope;
    cJSON *copies = settings_new(join->select->importer);
    NameList taken = {left->columns.at, left->columns.count, 0};
    EACH(use, join->uses) {
        Found found = is_name(*use) ? find_column(*scope, (*use)->path) : (Found){0};
        if (found.is_guess && found.qualifiers)
            PUSH(arena, *scope,
                 (Binding){{(*use)->path.at, found.qualifiers, 0},
                           found.column,
                           found.column,
                           .needs_qualifier = true,
                           .is_hidden = true});
        // The Join could give a name like a_2 to another column.
        const char *name = found.column && !found.qualifiers ? found.column : "";
        join->select->is_stuck |= ends_with(name, "_2") || strstr(name, "_2_");
        // What a subquery uses isn't looked into.
        join->select->is_stuck |= (*use)->query && join->right.rows->is_open;
    }
    EACH(binding, *scope) {
        if (!binding->name || !(left->is_open || strstr(binding->column, "_2") ||
                                name_index(left->columns, binding->column) >= 0))
            continue;
        NameList qualifier = binding->qualifier;
        if (is_needed(join, *scope, binding->column))
            binding->column = add_copy(
                join, copies, &taken, qualifier.count ? qualifier.at[qualifier.count - 1] : "other",
                binding->column);
    }
    join->select->is_rearranged |= copies->child != NULL;
    if (copies->child)
        join->right.rows = draft_reformat(join->select->importer, join->right.rows, copies, true);
}

// The Join's name for a column of its right side.
static const char *joined_name(const Joining *join, const Draft *joined, const char *column) {
    int place = join->left.rows->columns.count;
    if (!joined->node || is_merged(join, column))
        return column;
    EACH(name, join->right.rows->columns) {
        if (same_name(*name, column))
            return joined->columns.at[place];
        place += !is_merged(join, *name);
    }
    return column;
}

static void share_names(Joining *join, const Draft *joined, Scope *scope) {
    EACH(pair, join->pairs) {
        if (!pair->shared)
            continue;
        bool is_one = is_merged(join, pair->right);
        join->select->is_stuck |=
            !is_one && (join->kind == JOIN_FULL || (join->kind == JOIN_RIGHT && !joined->node));
        Binding shared = {.name = pair->shared,
                          .column = join->kind == JOIN_RIGHT
                                        ? joined_name(join, joined, pair->right)
                                        : pair->left,
                          .place = join->left.scope.at[0].place};
        Scope sides[] = {join->right.scope, join->left.scope};
        for (int i = 0; i < COUNT(sides); i++)
            EACH(binding, sides[i])
                if (binding->name && same_name(binding->name, pair->shared)) {
                    shared.name = binding->name;
                    binding->needs_qualifier = true;
                }
        PUSH(join->arena, *scope, shared);
    }
}

Side join_sides(Select *select, const Relation *relation, Side left, Side right,
                ExprList conditions) {
    Arena *arena = select->importer->arena;
    Joining join = {select, arena, relation->join == JOIN_CROSS ? JOIN_INNER : relation->join, left,
                    right};
    read_using(&join, relation);
    if (select->is_stuck)
        return left;
    read_conditions(&join, conditions);
    list_uses(&join);
    cJSON *settings = join_settings(&join);
    bool keeps_right = join.kind != JOIN_SEMI && join.kind != JOIN_ANTI;
    if (keeps_right && !is_built(&join))
        copy_right_columns(&join);
    Draft *inputs[] = {left.rows, join.right.rows};
    Side joined = {draft_add(select->importer, "Join", (DraftList){inputs, 2, 0}, settings)};
    if (keeps_right && !joined.rows->node) {
        select->is_stuck |= is_built(&join);
        joined.rows->is_open = true;
        EACH(name, join.right.rows->columns)
            PUSH(arena, joined.rows->columns, *name);
    }
    share_names(&join, joined.rows, &joined.scope);
    add_bindings(arena, &joined.scope, join.left.scope, NULL);
    for (int i = 0; i < join.right.scope.count && keeps_right; i++) {
        Binding binding = join.right.scope.at[i];
        binding.column = binding.name ? joined_name(&join, joined.rows, binding.column) : NULL;
        PUSH(arena, joined.scope, binding);
    }
    return joined;
}
