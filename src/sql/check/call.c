// Checking calls against the function table.
#include "base/text.h"
#include "sql/check/checker.h"
#include "sql/parse.h"

const Type *reject_call(Checker *checker, const Expr *call, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vfail(checker->error, "DATATYPE_MISMATCH", call->span, format, args);
    va_end(args);
    return NULL;
}

const Type *define_call(Checker *checker, Expr *call, const char *sql) {
    Hole *holes = NEW_ARRAY(checker->arena, Hole, call->args.count + 1);
    for (int i = 0; i < call->args.count; i++)
        holes[i] =
            (Hole){.name = arena_printf(checker->arena, "%d", i + 1), .expr = call->args.at[i]};
    Expr *syntax = template_expression(checker->arena, sql, holes, call->span, checker->error);
    call->expansion = check_expression(checker, syntax);
    return call->expansion->type;
}

static Expr *report_unknown(Checker *checker, const Expr *call) {
    Expr *stand_in = check_fail(checker, "UNRESOLVED_ROUTINE", call->span,
                                "There is no function %s.", call->name);
    checker->error->span.end = MIN(call->span.end, call->span.start + (int)strlen(call->name));
    const char *nearest = nearest_name(checker->arena, call->name, function_names(checker->arena));
    error_suggest(checker->error, nearest, nearest);
    return stand_in;
}

static void check_modifiers(Checker *checker, const Expr *call) {
    const Function *function = call->function;
    bool aggregate = function->kind == FUNCTION_AGGREGATE;
    const char *unwanted =
        call->distinct && !aggregate                                      ? "DISTINCT"
        : call->filter && !aggregate                                      ? "FILTER"
        : call->within.count && !(function->takes & TAKES_WITHIN_GROUP)   ? "WITHIN GROUP"
        : call->ignore_nulls && !(function->takes & TAKES_IGNORE_NULLS)   ? "IGNORE NULLS"
        : call->window && !aggregate && function->kind != FUNCTION_WINDOW ? "OVER"
                                                                          : NULL;
    if (unwanted)
        check_fail(checker, "INVALID_SQL_SYNTAX", call->span, "%s doesn't take %s.", call->name,
                   unwanted);
    if (function->kind == FUNCTION_WINDOW && !call->window)
        check_fail(checker, "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE", call->span,
                   "%s needs a window, such as OVER (ORDER BY …).", call->name);
    if (call->window && call->distinct)
        check_fail(checker, "DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", call->span,
                   "Databricks doesn't allow DISTINCT with OVER. Try size(collect_set(…) OVER …).");
}

static void check_arguments(Checker *checker, Expr *call, ExprList syntax) {
    call->args = (ExprList){0};
    if (expr_is_call(call, "count") && !call->distinct && syntax.count == 1 &&
        syntax.at[0]->kind == EXPR_STAR && !syntax.at[0]->path.count)
        return;
    EACH(arg, syntax) {
        if ((*arg)->kind == EXPR_STAR && !call->function->symbol) {
            ExprList columns = expand_star(checker, *arg);
            EACH(column, columns)
                PUSH(checker->arena, call->args, *column);
            continue;
        }
        // A lambda waits until the signature has given its variables their types.
        Expr *checked = (*arg)->kind == EXPR_LAMBDA ? *arg : check_expression(checker, *arg);
        if ((*arg)->alias && checked->alias != (*arg)->alias) {
            checked = CLONE(checker->arena, checked);
            checked->alias = (*arg)->alias;
        }
        PUSH(checker->arena, call->args, checked);
    }
}

static Expr *check_any_call(Checker *checker, const Expr *syntax, const Function *function) {
    Expr *call = CLONE(checker->arena, syntax);
    call->function = function;
    call->is_checked = true;
    call->type = type_of(TYPE_NULL);
    check_modifiers(checker, call);
    check_arguments(checker, call, syntax->args);
    call->filter = check_condition(checker, syntax->filter, (Clause){.name = "FILTER"});
    call->within = check_sort_keys(checker, syntax->within);
    if (syntax->window)
        call->window = check_window(checker, call);
    const Type *type = failed(checker->error) ? NULL : apply_signature(checker, call);
    if (!failed(checker->error) && function->resolve) {
        call->type = type;
        type = function->resolve(checker, call);
    }
    if (!failed(checker->error) && function->define)
        type = define_call(checker, call, function->define);
    if (failed(checker->error) || !type)
        return check_fail(checker, "INTERNAL_ERROR", call->span, "%s has no type.", call->name);
    call->type = type;
    checker->result->marks |= function->marks;
    return call;
}

static Expr *check_aggregate(Checker *checker, const Expr *syntax, const Function *function) {
    Frame *frame = checker->frame;
    if (!frame->clause.aggregates)
        return check_fail(checker, "INVALID_AGGREGATE_PLACE", syntax->span,
                          "%s sums up many rows, so it can't be used in %s.", syntax->name,
                          frame->clause.name);
    Clause clause = frame->clause;
    const Scope *scope = checker->scope;
    frame->clause = (Clause){.name = "another aggregate"};
    checker->scope = frame->input;
    Expr *call = check_any_call(checker, syntax, function);
    frame->clause = clause;
    checker->scope = scope;

    ColumnList used = {0};
    expr_collect_columns(checker->arena, call, &used);
    EACH(column, used)
        if ((*column)->depth < frame->depth)
            return check_fail(checker, UNSUPPORTED, call->span,
                              "The preview can't aggregate a column of an outer query.");
    if (call->distinct)
        EACH(arg, call->args)
            require_ordered(checker, *arg);
    return expr_column(checker->arena, column_inline(checker, &frame->query->aggregates, call),
                       call->span);
}

static Expr *check_windowed(Checker *checker, const Expr *syntax, const Function *function) {
    Frame *frame = checker->frame;
    if (!frame->clause.windows)
        return check_fail(checker, "INVALID_WINDOW_PLACE", syntax->span,
                          "A window function can't be used in %s. Compute it as a column first.",
                          frame->clause.name);
    Expr *call = check_any_call(checker, syntax, function);
    ColumnList used = {0};
    expr_collect_columns(checker->arena, call, &used);
    EACH(column, used)
        if (column_index(frame->query->columns, *column) >= 0)
            return check_fail(checker, "UNSUPPORTED_FEATURE", call->span,
                              "A window can't use %s, which is named in the same SELECT.",
                              (*column)->name);
    if (call->window && call->window->frame == FRAME_ROWS)
        checker->result->marks |= MARK_TIES;
    return expr_column(checker->arena, column_inline(checker, &frame->query->windows, call),
                       call->span);
}

Expr *check_call(Checker *checker, const Expr *syntax) {
    const Function *function = function_find(syntax->name);
    if (!function)
        return report_unknown(checker, syntax);
    if (function->kind == FUNCTION_GENERATOR)
        return check_fail(checker, "UNSUPPORTED_GENERATOR", syntax->span,
                          "%s makes rows, so it must stand alone as a column or in FROM.",
                          syntax->name);
    if (syntax->window)
        return check_windowed(checker, syntax, function);
    if (function->kind == FUNCTION_AGGREGATE)
        return check_aggregate(checker, syntax, function);
    return check_any_call(checker, syntax, function);
}

bool is_generator_call(const Expr *syntax) {
    const Function *function = syntax->kind == EXPR_CALL ? function_find(syntax->name) : NULL;
    return function && function->kind == FUNCTION_GENERATOR;
}

Expr *check_generator(Checker *checker, const Expr *syntax) {
    if (!is_generator_call(syntax))
        return check_fail(checker, UNSUPPORTED, syntax->span,
                          "The preview has no table function %s.", syntax->name);
    return check_any_call(checker, syntax, function_find(syntax->name));
}
