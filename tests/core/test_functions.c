// The function table as a whole, and the reference page that is made from it.
// With LAPIDARY_WRITE_DOCS set, the page is rewritten rather than compared.
#include "base/digest.h"
#include "base/file.h"
#include "base/map.h"
#include "base/text.h"
#include "check.h"
#include "engine/engine.h"
#include "sql/function.h"
#include "sql/parse.h"

#include <stdlib.h>

#define PAGE "docs/functions.md"
#define SAMPLE_ROWS " FROM VALUES (1), (2), (2), (NULL) AS t(x)"

static const char introduction[] =
    "# Functions\n\n"
    "The preview computes these as Databricks does in ANSI mode, in the time zone UTC. Most give "
    "NULL\n"
    "when an argument is NULL. [Dates, zones and JSON](dates-and-json.md) has the patterns and "
    "paths.\n\n"
    "In a signature, `?` marks an optional argument, `...` one that repeats, and `const` one that\n"
    "can't vary by row. A capital letter stands for any one type, `same` for the type of the "
    "first\n"
    "argument, and a lone `?` for a type that depends on the arguments.\n\n"
    "Examples of aggregates and windows run over a column `x` that holds 1, 2, 2 and NULL. Those "
    "of\n"
    "`grouping` and `grouping_id` group it by `ROLLUP (x)`. A semicolon separates rows.\n\n"
    "This page is made from the function table. To rewrite it, build the core tests and run\n"
    "`LAPIDARY_WRITE_DOCS=1 build/sanitize/tests/core/test_functions`.\n\n";

#define EACH_FUNCTION(group, function)                                         \
    for (const FunctionGroup *const *group = function_groups; *group; group++) \
        for (const Function *function = (*group)->functions;                   \
             function < (*group)->functions + (*group)->count; function++)

// The rows as text, or NULL after an error.
static const char *run(Arena *arena, const char *sql, Error *error) {
    const Query *syntax = parse_query(arena, origin_of(arena, sql), error);
    const Checked *checked = check_query(arena, syntax, NULL, error);
    Table *table = checked ? engine_run(checked, &(Surroundings){0}, error) : NULL;
    if (!table)
        return NULL;
    Buffer out = {.arena = arena};
    for (size_t row = 0; row < table->rows; row++) {
        for (int column = 0; column < table->columns.count; column++) {
            Bytes text = table_text(arena, table, row, column);
            buffer_add(&out, column ? ", " : row ? "; " : "");
            if (!text.at)
                buffer_add(&out, "NULL");
            else if (table->columns.at[column].type->kind != TYPE_BINARY)
                buffer_append(&out, text.at, text.length);
            else {
                buffer_add(&out, "X'");
                buffer_add_hex(&out, text, true);
                buffer_add(&out, "'");
            }
        }
    }
    table_release(table);
    return buffer_text(&out);
}

static const char *query_around(Arena *arena, const Function *function, const char *call) {
    if (function->kind == FUNCTION_GENERATOR)
        return arena_printf(arena, "SELECT * FROM %s", call);
    if (starts_with(function->name, "grouping"))
        return arena_printf(arena, "SELECT %s" SAMPLE_ROWS " GROUP BY ROLLUP (x)", call);
    return arena_printf(arena, "SELECT %s%s", call,
                        function->kind == FUNCTION_SCALAR ? "" : SAMPLE_ROWS);
}

static void claim_name(Map *taken, const char *name) {
    CHECK_THAT(!map_get(taken, name), "%s names two functions", name);
    CHECK_TEXT(name, name_fold(taken->arena, name));
    map_put(taken, name, taken);
}

static void names_are_unique_and_in_lower_case(void) {
    Arena arena = {0};
    Map taken = {.arena = &arena};
    EACH_FUNCTION(group, function) {
        claim_name(&taken, function->name);
        for (int i = 0; i < COUNT(function->aliases) && function->aliases[i]; i++)
            claim_name(&taken, function->aliases[i]);
    }
    arena_free(&arena);
}

static void help_is_one_finished_line(void) {
    EACH_FUNCTION(group, function)
    CHECK_THAT(function->help && ends_with(function->help, ".") && !strchr(function->help, '\n'),
               "%s needs one line of help, with a full stop", function->name);
}

static bool calls(Arena *arena, const Expr *expr, const Function *function) {
    bool found = expr->kind == EXPR_CALL && function_find(expr->name) == function;
    ExprList children = expr_children(arena, expr);
    EACH(child, children)
        found |= calls(arena, *child, function);
    return found;
}

// Which also shows that the engine has a way to compute each function.
static void examples_use_their_function_and_run(void) {
    Arena arena = {0};
    EACH_FUNCTION(group, function) {
        Error error = {.arena = &arena};
        const char *sql = query_around(&arena, function, function->example);
        const char *rows = run(&arena, sql, &error);
        if (!CHECK_THAT(rows, "%s: %s", sql, error.message))
            continue;
        const Query *query = parse_query(&arena, origin_of(&arena, sql), &error);
        const Expr *example =
            function->kind == FUNCTION_GENERATOR ? query->from->call : query->items.at[0].expr;
        CHECK_THAT(calls(&arena, example, function), "%s doesn't use %s", sql, function->name);
    }
    arena_free(&arena);
}

// Whatever it is given, a function gives rows or a proper error. The sanitizers watch meanwhile.
static void odd_arguments_never_break_a_function(void) {
    enum { CALLS_EACH = 30, MOST_ARGUMENTS = 4 };
    static const char *const values[] = {
        "NULL",
        "0",
        "-1",
        "2",
        "-2147483648",
        "9223372036854775807",
        "-0.5",
        "1e300",
        "true",
        "''",
        "'é'",
        "'day'",
        "'[{\"a\":1}]'",
        "X'ff00'",
        "DATE '2024-02-29'",
        "timestamp_micros(-9223372036854775808)",
        "INTERVAL -1 DAY",
        "array()",
        "array(1, NULL)",
        "array(array('a'))",
        "map(1, NULL)",
        "struct(1)",
        "v -> v",
        "(v, w) -> v",
    };
    uint64_t random = 1;
    Arena arena = {0};
    EACH_FUNCTION(group, function) {
        for (int i = 0; i < CALLS_EACH && !function->symbol && is_letter(*function->name); i++) {
            arena_reset(&arena);
            NameList args = {0};
            for (int count = i ? 1 + i % MOST_ARGUMENTS : 0; count > 0; count--)
                PUSH(&arena, args, values[random_next(&random) % COUNT(values)]);
            const char *call =
                arena_printf(&arena, "%s(%s)%s", function->name, names_join(&arena, args, ", "),
                             function->kind == FUNCTION_WINDOW ? " OVER (ORDER BY x)" : "");
            Error error = {.arena = &arena};
            const char *rows = run(&arena, query_around(&arena, function, call), &error);
            CHECK_THAT(rows || (failed(&error) && !same_text(error.code, "INTERNAL_ERROR")),
                       "%s: %s", call, error.message);
        }
    }
    arena_free(&arena);
}

static void add_code(Buffer *page, const char *text) {
    buffer_printf(page, strchr(text, '`') ? "`` %s ``" : "`%s`", text);
}

static void add_signatures(Buffer *page, const Function *function) {
    for (const char *at = function->signature; at;) {
        const char *arrow = strstr(at, "->"), *end = arrow + strcspn(arrow, "|");
        Bytes parameters = bytes_trim((Bytes){at, (size_t)(arrow - at)});
        Bytes result = bytes_trim((Bytes){arrow + 2, (size_t)(end - arrow - 2)});
        buffer_printf(page, "`(%.*s) → %.*s`%s", (int)parameters.length, parameters.at,
                      (int)result.length, result.at, *end ? ", " : "");
        at = *end ? end + 1 : NULL;
    }
}

static void add_entry(Buffer *page, const Function *function) {
    Error error = {.arena = page->arena};
    buffer_printf(page, "- **`%s`**", function->name);
    for (int i = 0; i < COUNT(function->aliases) && function->aliases[i]; i++)
        buffer_printf(page, " or **`%s`**", function->aliases[i]);
    buffer_add(page, " ");
    add_signatures(page, function);
    buffer_printf(page, "\\\n  %s\\\n  ", function->help);
    add_code(page, function->example);
    const char *rows =
        run(page->arena, query_around(page->arena, function, function->example), &error);
    if (function->marks & (MARK_CLOCK | MARK_RANDOM)) {
        buffer_add(page, " varies from run to run.");
    } else if (rows) {
        buffer_add(page, *rows ? " gives " : " gives empty text.");
        if (*rows)
            add_code(page, rows);
    }
    buffer_add(page, "\n");
}

// A category may be spread over several groups.
static NameList categories(Arena *arena) {
    NameList names = {0};
    for (const FunctionGroup *const *group = function_groups; *group; group++)
        if ((*group)->count && name_index(names, (*group)->category) < 0)
            PUSH(arena, names, (*group)->category);
    return names;
}

static void add_contents(Buffer *page, NameList names) {
    EACH(category, names) {
        buffer_printf(page, "- [%s](#", *category);
        for (const char *c = *category; *c; c++)
            if (*c == ' ' || is_letter(*c))
                buffer_add_char(page, *c == ' ' ? '-' : ascii_lower(*c));
        buffer_add(page, ")\n");
    }
}

static void the_reference_page_is_current(void) {
    Arena arena = {0};
    Error error = {.arena = &arena};
    Buffer page = {.arena = &arena}, committed = {.arena = &arena};
    NameList names = categories(&arena);
    buffer_add(&page, introduction);
    add_contents(&page, names);
    EACH(category, names) {
        buffer_printf(&page, "\n## %s\n\n", *category);
        EACH_FUNCTION(group, function)
        if (same_text((*group)->category, *category))
            add_entry(&page, function);
    }
    if (getenv("LAPIDARY_WRITE_DOCS"))
        CHECK(file_write(PAGE, buffer_bytes(&page), &error));
    CHECK_THAT(file_read(PAGE, &committed, &error) &&
                   bytes_equal(buffer_bytes(&committed), buffer_bytes(&page)),
               PAGE " is out of date. Run this test again with LAPIDARY_WRITE_DOCS=1.");
    arena_free(&arena);
}

TESTS(TEST(names_are_unique_and_in_lower_case), TEST(help_is_one_finished_line),
      TEST(examples_use_their_function_and_run), TEST(odd_arguments_never_break_a_function),
      TEST(the_reference_page_is_current))
