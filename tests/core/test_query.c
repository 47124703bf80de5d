// What the SQL fixtures can't show: where errors point, marks, declared functions, and the text
// that is printed.
#include "check.h"

#include "base/text.h"
#include "engine/csv.h"
#include "engine/engine.h"
#include "sql/function.h"
#include "sql/parse.h"
#include "sql/print.h"

typedef struct {
    Arena arena;
    Error error;
    Source source;
    Environment environment;
    const Checked *checked;
    const char *rows; // as CSV
} Run;

static const char columns[] = "n INT, s STRING, x DOUBLE, v VARIANT, c CHAR(3)";
static const char rows[] = "n,s,x,v,c\n0,12x,1.5,{},a\n2,7,2.5,[1],abc\n";

static const Source *find_table(void *context, NameList path, Span span, Error *error) {
    (void)span, (void)error;
    Source *source = CLONE(&((Run *)context)->arena, &((Run *)context)->source);
    source->path = path;
    return source;
}

static Table *read_source(void *context, const Source *source, Error *error) {
    (void)context;
    return csv_read(bytes_of(rows), "t", source->columns, NULL, error);
}

static const Checked *check(Run *run, const char *sql) {
    Arena *arena = &run->arena;
    return check_query(arena, parse_query(arena, origin_of(arena, sql), &run->error),
                       &run->environment, &run->error);
}

// Every table has the same rows, and main.hr.mask_name(STRING) is declared.
static void start(Run *run, const char *sql) {
    Arena *arena = &run->arena;
    *run = (Run){.error = {.arena = arena}, .environment = {find_table, run}};
    run->source.columns = parse_schema(arena, origin_of(arena, columns), &run->error);
    DeclaredFunction declared = {
        parse_path(arena, origin_of(arena, "main.hr.mask_name"), &run->error),
        parse_schema(arena, origin_of(arena, "name STRING"), &run->error), type_of(TYPE_INT)};
    PUSH(arena, run->environment.functions, CLONE(arena, &declared));
    run->checked = check(run, sql);
    Table *table =
        run->checked
            ? engine_run(run->checked, &(Surroundings){.read_source = read_source}, &run->error)
            : NULL;
    Buffer out = {.arena = arena};
    if (table)
        csv_write(&out, table);
    run->rows = buffer_text(&out);
    table_release(table);
}

static const char *text_at(Run *run, Span span) {
    return span.origin ? arena_strndup(&run->arena, span.origin->text + span.start,
                                       (size_t)(span.end - span.start))
                       : NULL;
}

static const char *printed(Run *run, const Checked *checked, const PrintOptions *options) {
    Buffer out = {.arena = &run->arena};
    if (checked)
        print_query(&out, checked, options);
    return buffer_text(&out);
}

static void errors_point_at_the_spot_and_offer_a_mend(void) {
    static const struct {
        const char *item, *code, *spot, *replacement;
    } cases[] = {
        {"1 + uper(s)", "UNRESOLVED_ROUTINE", "uper", "upper"},
        {"mask_nam(s)", "UNRESOLVED_ROUTINE", "mask_nam", "mask_name"},
        {"1 + CAST(s AS INT)", "CAST_INVALID_INPUT", "CAST(s AS INT)", "try_cast(s AS INT)"},
        {"s::date", "CAST_INVALID_INPUT", "s::date", "try_cast(s AS DATE)"},
        {"int(s)", "CAST_INVALID_INPUT", "int(s)", "try_cast(s AS INT)"},
        {"s > 1", "CAST_INVALID_INPUT", "s", "try_cast(s AS BIGINT)"},
        {"(n + 1) / n", "DIVIDE_BY_ZERO", "(n + 1) / n", "try_divide(n + 1, n)"},
        {"n * 2147483647", "ARITHMETIC_OVERFLOW", "n * 2147483647", "try_multiply(n, 2147483647)"},
        {"array(1)[n]", "INVALID_ARRAY_INDEX", "array(1)[n]", "get(array(1), n)"},
        {"element_at(array(1), 5)", "INVALID_ARRAY_INDEX_IN_ELEMENT_AT", "element_at(array(1), 5)",
         "try_element_at(array(1), 5)"},
        {"1 DIV n", "DIVIDE_BY_ZERO", "1 DIV n", NULL},
        {"hll_sketch_agg(n)", UNSUPPORTED, "hll_sketch_agg", NULL},
        {"v + 1", UNSUPPORTED, "v + 1", NULL},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        Run run;
        char sql[100];
        snprintf(sql, sizeof sql, "SELECT %s FROM t", cases[i].item);
        start(&run, sql);
        CHECK_TEXT(run.error.code, cases[i].code);
        CHECK_TEXT(text_at(&run, run.error.span), cases[i].spot);
        CHECK_TEXT(run.error.replacement, cases[i].replacement);
        arena_free(&run.arena);
    }
}

static void a_second_mistake_adds_nothing_to_the_first(void) {
    Run run;
    start(&run, "SELECT 1 + true, uper(s), struct(1 AS size).sise FROM t");
    CHECK_TEXT(run.error.message, "+ doesn't work on INT and BOOLEAN.");
    fail(&run.error, "LATER", NO_SPAN, "Later.");
    error_suggest(&run.error, "name", "name");
    CHECK_TEXT(run.error.message, "+ doesn't work on INT and BOOLEAN.");
    CHECK_TEXT(run.error.replacement, NULL);
    arena_free(&run.arena);
}

static void marks_say_why_a_result_may_differ(void) {
    static const struct {
        const char *sql;
        unsigned marks;
    } cases[] = {
        {"SELECT sum(n), avg(n), max(x) FROM t", 0},
        {"SELECT sum(x * 2), count(x) FROM t", MARK_FLOAT_SUM},
        {"SELECT n FROM t ORDER BY n LIMIT 1", 0},
        {"SELECT n, s FROM t ORDER BY n LIMIT 1", MARK_TIES},
        {"SELECT rank() OVER (ORDER BY n) FROM t", 0},
        {"SELECT row_number() OVER (ORDER BY n) FROM t", MARK_TIES},
        {"SELECT first(n) FROM t", MARK_TIES},
        {"SELECT (SELECT current_date)", MARK_CLOCK},
        {"SELECT n FROM t TABLESAMPLE (50 PERCENT)", MARK_RANDOM},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        Run run;
        start(&run, cases[i].sql);
        if (CHECK_THAT(run.checked && run.checked->marks == cases[i].marks, "%s", cases[i].sql) &&
            CHECK(run.checked->float_inputs.count == (cases[i].marks == MARK_FLOAT_SUM)))
            EACH(span, run.checked->float_inputs)
                CHECK_TEXT(text_at(&run, *span), "x * 2");
        arena_free(&run.arena);
    }
}

static void a_declared_function_checks_and_prints_but_is_declined(void) {
    Run run;
    start(&run, "SELECT Mask_Name(s) + 1 AS m FROM t GROUP BY hr.mask_name(s)");
    CHECK_TEXT(printed(&run, run.checked, NULL),
               "SELECT main.hr.mask_name(s) + 1 AS m\nFROM t\nGROUP BY main.hr.mask_name(s)");
    CHECK_TEXT(run.error.code, UNSUPPORTED);
    CHECK(failed(&run.error) && strstr(run.error.message, "main.hr.mask_name"));
    arena_free(&run.arena);
    start(&run, "SELECT mask_name(s, s) FROM t");
    CHECK_TEXT(run.error.code, "WRONG_NUM_ARGS");
    arena_free(&run.arena);
    start(&run, "SELECT mask_name(array(1)) FROM t");
    CHECK_TEXT(run.error.code, "DATATYPE_MISMATCH");
    arena_free(&run.arena);
}

static void a_foreign_type_passes_through(void) {
    Run run;
    start(&run, "SELECT v FROM (SELECT * FROM t WHERE n > 0 AND v IS NOT NULL)");
    CHECK_TEXT(run.rows, "v\n[1]\n");
    arena_free(&run.arena);
}

// Databricks pads a CHAR column's values, and whichever side of a comparison is shorter.
static void char_columns_are_padded(void) {
    Run run;
    start(&run, "SELECT length(c) AS a, c = 'a' AS b, c IN ('abc  ', 'z') AS d, c || '' = 'a' AS e "
                "FROM (SELECT c FROM t)");
    CHECK_TEXT(run.rows, "a,b,d,e\n3,true,false,false\n3,false,true,false\n");
    arena_free(&run.arena);
}

static void only_a_condition_that_needs_its_guard_is_pinned(void) {
    static const struct {
        const char *sql;
        bool is_pinned;
    } cases[] = {
        {"SELECT * FROM t WHERE n <> 0 AND int(s) > 1", false},
        {"SELECT int(s) FROM (SELECT * FROM t WHERE n > 0) WHERE n + 1 > x / 2", false},
        {"SELECT 1 FROM t JOIN u USING (n) WHERE t.x / nullif(n, 0) > try_cast(u.s AS INT)", false},
        {"SELECT 1 FROM (SELECT n, int(s) AS i FROM t) JOIN u USING (n) WHERE i > 1", false},
        {"SELECT 1 FROM t, u WHERE t.n = int(u.s)", false},
        {"SELECT 1 FROM t JOIN u USING (n) WHERE 1 / n > 0", true},
        {"SELECT 1 FROM (SELECT int(s) AS i FROM t WHERE n > 0) WHERE i > 1", true},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        Run run;
        start(&run, cases[i].sql);
        CHECK_THAT(run.checked && (strstr(printed(&run, run.checked, NULL), "spark_partition_id") !=
                                   NULL) == cases[i].is_pinned,
                   "%s", cases[i].sql);
        arena_free(&run.arena);
    }
}

static void a_guard_reaches_across_named_queries(void) {
    Run run;
    start(&run, "SELECT * FROM kept WHERE n > 1");
    PrintOptions options = {0};
    PUSH(&run.arena, options.with,
         (NamedQuery){"kept", check(&run, "SELECT int(s) AS n, s, x, v, c FROM t WHERE n > 0")});
    CHECK(strstr(printed(&run, run.checked, &options),
                 "WHERE (n > 1 OR spark_partition_id() < 0") != NULL);
    arena_free(&run.arena);
}

static void qualify_prints_as_a_subquery(void) {
    Run run;
    start(&run, "SELECT s FROM t QUALIFY rank() OVER (ORDER BY n) = 1");
    CHECK_TEXT(printed(&run, run.checked, NULL), "SELECT s\nFROM (SELECT s, rank() OVER (ORDER BY "
                                                 "n) AS rank FROM t) AS windowed\nWHERE rank = 1");
    arena_free(&run.arena);
}

TESTS(TEST(errors_point_at_the_spot_and_offer_a_mend),
      TEST(a_second_mistake_adds_nothing_to_the_first), TEST(marks_say_why_a_result_may_differ),
      TEST(a_declared_function_checks_and_prints_but_is_declined),
      TEST(a_foreign_type_passes_through), TEST(char_columns_are_padded),
      TEST(only_a_condition_that_needs_its_guard_is_pinned),
      TEST(a_guard_reaches_across_named_queries), TEST(qualify_prints_as_a_subquery))
