#include "base/digest.h"
#include "base/text.h"
#include "check.h"
#include "engine/csv.h"
#include "sql/parse.h"

#include <math.h>

static FieldList schema(Arena *arena, const char *text) {
    Error error = {arena};
    FieldList columns =
        *text ? parse_schema(arena, &(Origin){.text = text}, &error) : (FieldList){0};
    CHECK(!failed(&error));
    return columns;
}

// "a int, b string / 1|x / 2|~", where ~ is NULL.
static const char *describe(Arena *arena, const Table *table) {
    Buffer out = {arena};
    EACH(column, table->columns)
        buffer_printf(&out, "%s%s %s", out.length ? ", " : "", column->name,
                      type_name(arena, column->type));
    for (size_t row = 0; row < table->rows; row++) {
        for (int i = 0; i < table->columns.count; i++) {
            Bytes text = table_text(arena, table, row, i);
            buffer_printf(&out, "%s%.*s", i ? "|" : " / ", text.at ? (int)text.length : 1,
                          text.at ? text.at : "~");
        }
    }
    return buffer_text(&out);
}

// The table, or the error. The notes go to `said`.
static const char *outcome(Arena *arena, Bytes text, FieldList declared, const char **said) {
    Error error = {arena};
    NameList notes = {0};
    Table *table = csv_read(text, "f.csv", declared, &notes, &error);
    CHECK(failed(&error) == !table);
    *said = names_join(arena, notes, " ");
    const char *result = table ? describe(arena, table) : error.message;
    if (table && !declared.count) {
        const char *again;
        CHECK_TEXT(outcome(arena, text, table->columns, &again), result);
    }
    table_release(table);
    return result;
}

static void expect(const char *declared, const char *text, const char *table, const char *note) {
    Arena arena = {0};
    const char *said;
    CHECK_TEXT(outcome(&arena, bytes_of(text), schema(&arena, declared), &said), table);
    CHECK_THAT(*note ? strstr(said, note) != NULL : !*said, "%s: the notes are «%s»", text, said);
    arena_free(&arena);
}

static void reads(const char *text, const char *table) {
    expect("", text, table, "");
}

static void refuses(const char *declared, const char *text, const char *message) {
    Arena arena = {0};
    const char *said, *got = outcome(&arena, bytes_of(text), schema(&arena, declared), &said);
    CHECK_THAT(starts_with(got, message), "got «%s», expected «%s»", got, message);
    arena_free(&arena);
}

static void layouts_give_one_table(void) {
    const char *table = "sku string, qty int / A|1 / B|2";
    const char *plain[] = {
        "sku,qty\nA,1\nB,2\n",
        "sku;qty\r\nA;1\r\nB;2",
        "sku\tqty\rA\t1\rB\t2\r",
        "sku|qty\nA|1\nB|2\n",
        "\xEF\xBB\xBFsku,qty\nA,1\nB,2",
        "sep=:\nsku:qty\nA:1\nB:2",
        "\n\nsku,qty\n\nA,1\n,\n \nB,2\n\n",
        "sku,qty,,\nA,1,,\nB,2,,\n",
        "sku,qty\nA,1,\nB,2,\n",
        " sku ,qty \nA,1\nB, 2 \n",
        "sku, qty\nA , 1\n\"B\" , \"2\"",
        "\"sku\";\"qty\"\n\"A\";\"1\"\n\"B\";\"2\"",
    };
    for (int i = 0; i < COUNT(plain); i++)
        reads(plain[i], table);
    expect("", "Stock\nsku,qty\nA,1\nB,2", table, "line 2");
    expect("", "Stock,\n,\nsku,qty\nA,1\nB,2", table, "line 3");
    expect("", "Stock, north\nMade;2026-01-02\n\nsku;qty\nA;1\nB;2", table, "line 4");
    expect("", "Sales\narea,2025,2026\nx,1,2", "area string, 2025 int, 2026 int / x|1|2", "line 2");
    reads("name\nAda\nKing, B\nCy", "name string / Ada / King, B / Cy");
    reads("a,b\n", "a string, b string");
}

static void names(void) {
    reads(",a\n0,x", "column_1 int, a string / 0|x");
    expect("", "a,A,a_2\n1,2,3", "a int, A_3 int, a_2 int / 1|2|3", "repeated");
    expect("B string", "a,b\n1,05/06/07", "B string / 05/06/07", "`a`");
    refuses("c int", "a,b\n1,2", "f.csv has no column `c`. Its columns are a, b.");
}

static void text_is_kept(void) {
    reads("id,s\n1,null\n2,\n3,\"\"\n4, x \n5,5\" pipe\n6,\"a\r\n\"\"b\"\",\"",
          "id int, s string / 1|null / 2|~ / 3| / 4| x  / 5|5\" pipe / 6|a\r\n\"b\",");
    reads("a,b,c,d\n0042,123456789012345678901,+4712345678,12E3\n7,1,2,3",
          "a string, b string, c string, d string / 0042|123456789012345678901|+4712345678|12E3 / "
          "7|1|2|3");
    reads("a,b\nF,1.2.10", "a string, b string / F|1.2.10");
}

static void numbers(void) {
    reads("a,b\n2147483647,2147483648\n\"\",-1", "a int, b bigint / 2147483647|2147483648 / ~|-1");
    reads("a\n4\n4.75\n-.5", "a decimal(18,2) / 4.00 / 4.75 / -0.50");
    reads("a\n12345678901234567.89", "a decimal(38,2) / 12345678901234567.89");
    reads("a,b\n1.5e3,1e300\n1e-2,1", "a decimal(18,2), b double / 1500.00|1.0E300 / 0.01|1.0");
    reads("a;b\n1.234,5;1 234,50 €\n1,234;2,00-",
          "a decimal(18,3), b decimal(18,2) / 1234.500|1234.50 / 1.234|-2.00");
    reads("a\n\"$1,234\"\n($2.50)\n-$3\n\"1,23,456\"",
          "a decimal(18,2) / 1234.00 / -2.50 / -3.00 / 123456.00");
    reads("a,b\n1.234,1", "a decimal(18,3), b int / 1.234|1");
    expect("", "a;b\n1.234;1", "a decimal(18,3), b int / 1.234|1", "decimal points");
    expect("", "a;b\n1.234;1,5", "a string, b decimal(18,1) / 1.234|1.5", "thousands or decimals");
    expect("", "a\n#DIV/0!\n1\n2", "a string / #DIV/0! / 1 / 2", "on line 2 is not a number");
    expect("", "a,b\nx,1\nTotal,1", "a string, b int / x|1 / Total|1",
           "Line 3 looks like a row of totals");
    expect("", "a\n1\nN/A", "a int / 1 / ~", "'N/A' was read as NULL");
    expect("", "a\n8\n9x\n10", "a string / 8 / 9x / 10", "'9x' on line 3");
    expect("", "a\n$1\n€1", "a string / $1 / €1", "another currency");
    expect("", "a\n\"1,234\"\n5", "a string / 1,234 / 5", "thousands or decimals");
}

static void dates_and_booleans(void) {
    reads("a,b,c\n13/04/2026,4/13/2026,03.04.2026\n3/4/2026,4/3/2026,2026/4/3",
          "a date, b date, c date / 2026-04-13|2026-04-13|2026-04-03 / "
          "2026-04-03|2026-04-03|2026-04-03");
    reads("a\n4 Mar 2026\n\"Wednesday, March 4th, 2026\"", "a date / 2026-03-04 / 2026-03-04");
    expect("", "a\n04-Mar-26", "a date / 2026-03-04", "two-digit");
    reads("a\n2026-03-04T05:06:07.5+01:00\n3/14/2026 12:30 AM\n2026-03-04",
          "a timestamp / 2026-03-04 04:06:07.5 / 2026-03-14 00:30:00 / 2026-03-04 00:00:00");
    expect("", "a\n03/04/2026", "a string / 03/04/2026", "day or the month");
    reads("a,b,c\nTRUE,Y,yes\nfalse,n,",
          "a boolean, b boolean, c boolean / true|true|true / false|false|~");
}

static void faults_are_placed(void) {
    refuses("s string, n int", "s,n\n\"a\nb\",8\n\nc,9x\nd,10",
            "f.csv, line 5, column `n`: '9x' can't be read exactly as INT");
    refuses("a decimal(4,1)", "a\n1.50\n1.25", "f.csv, line 3, column `a`: '1.25'");
    refuses("a tinyint", "a\n127\n128", "f.csv, line 3, column `a`: '128'");
    refuses("a date", "a\n2026-02-30", "f.csv, line 2, column `a`: '2026-02-30'");
    refuses("a date", "a\n2026-02-03 04:05", "f.csv, line 2");
    refuses("a date", "a\n03/04/2026", "f.csv, line 2, column `a`: '03/04/2026' is ambiguous");
    refuses("a int", "a\n\"1,234\"", "f.csv, line 2, column `a`: '1,234' is ambiguous");
    refuses("", "a,b\n1,2,3\n4,5,6\n7,8,9", "f.csv, line 2: '3' is in column 3");
    refuses("", "a,b\n1,\"x\n2,y", "f.csv, line 2, column `b`: a quote is not closed");
    refuses("", "a,b\n1,\"x\n2,\"y\"", "f.csv, line 2, column `b`: a quote is not closed");
    refuses("", "a\r\nx\r\ncaf\xE9", "f.csv, line 3: this is not UTF-8 text");
    refuses("", "", "f.csv is empty");
    expect("", "a,b\n1,2\n3", "a int, b int / 1|2 / 3|~", "Line 3 has fewer");
}

static Bytes random_text(Arena *arena, uint64_t *seed, int most) {
    static const char *const pieces[] = {",",    ";", "|",  "\t", "\"", "\n",   "\r", " ",
                                         "a",    "é", "1",  "0",  ".",  "null", "-",  "/",
                                         "2026", "$", "e9", ":",  "12", "(",    ")"};
    Buffer out = {arena};
    for (uint64_t count = random_next(seed) % (uint64_t)most; count; count--)
        buffer_add(&out, pieces[random_next(seed) % COUNT(pieces)]);
    return buffer_bytes(&out);
}

static Value random_value(Arena *arena, uint64_t *seed, const Type *type) {
    int64_t bits = (int64_t)random_next(seed) >> random_next(seed) % 64;
    static const double specials[] = {NAN, INFINITY, -INFINITY, -0.0};
    if (random_next(seed) % 4 == 0)
        return NULL_VALUE;
    switch (type->kind) {
    case TYPE_STRING: return bytes_value(random_text(arena, seed, 5));
    case TYPE_BOOLEAN: return integer_value(bits & 1);
    case TYPE_DECIMAL:
        return decimal_value(type->precision > 18 ? (Int128)bits * bits : bits % 1000000);
    case TYPE_DOUBLE:
        return real_value(bits % 8 ? ldexp((double)bits, (int)(bits % 900))
                                   : specials[bits >> 3 & 3]);
    case TYPE_DATE: return integer_value(bits % 4000000);
    default: return integer_value(bits);
    }
}

static void written_tables_read_back(void) {
    const char *schemas[] = {
        "`a, b` string, n bigint", "d decimal(9,3)",
        "s string, t string, f boolean, w decimal(38,4), x double, d date, m timestamp"};
    for (uint64_t round = 0, seed = 1; round < 900; round++) {
        Arena arena = {0};
        Error error = {&arena};
        Table *table = table_new(schema(&arena, schemas[round % COUNT(schemas)]));
        for (uint64_t rows = random_next(&seed) % 8; rows && table_add_row(table, &error); rows--) {
            for (int i = 0; i < table->columns.count; i++) {
                const Type *type = table->columns.at[i].type;
                table_set(table, i,
                          cell_from_value(&arena, type, random_value(&arena, &seed, type)));
            }
        }
        Buffer text = {&arena};
        csv_write(&text, table);
        const char *said;
        CHECK_TEXT(outcome(&arena, buffer_bytes(&text), table->columns, &said),
                   describe(&arena, table));
        table_release(table);
        arena_free(&arena);
    }
}

// `outcome` checks that there is a table or an error, and that the inferred columns read the same.
static void any_text_reads_the_same_under_its_own_types(void) {
    for (uint64_t round = 0, seed = 2; round < 5000; round++) {
        Arena arena = {0};
        const char *said;
        outcome(&arena, random_text(&arena, &seed, 30), (FieldList){0}, &said);
        arena_free(&arena);
    }
}

TESTS(TEST(layouts_give_one_table), TEST(names), TEST(text_is_kept), TEST(numbers),
      TEST(dates_and_booleans), TEST(faults_are_placed), TEST(written_tables_read_back),
      TEST(any_text_reads_the_same_under_its_own_types))
