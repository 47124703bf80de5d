#include "export/statements.h"

#include "base/text.h"
#include "sql/print.h"
#include "sql/quote.h"

enum { LONGEST_ONE_LINE_LIST = 60, ROWS_PER_INSERT = 5000 };

// Delta takes these characters in a column's name only with column mapping.
static bool needs_mapping(FieldList fields) {
    EACH(field, fields) {
        const Type *type = field->type;
        while (type->element)
            type = type->element;
        if (strpbrk(field->name, " ,;{}()=\t\n") || needs_mapping(type->fields))
            return true;
    }
    return false;
}

void put_table_format(Buffer *out, FieldList columns) {
    buffer_add(out, "USING DELTA");
    if (needs_mapping(columns))
        buffer_add(out, "\nTBLPROPERTIES ('delta.columnMapping.mode' = 'name')");
}

static void put_definitions(Buffer *out, FieldList columns) {
    EACH(column, columns)
        buffer_printf(out, "%s\n  %s %s", column == columns.at ? " (" : ",",
                      quote_name(out->arena, column->name), type_sql(out->arena, column->type));
    buffer_add(out, "\n) ");
}

void put_file_view(Buffer *out, const char *name, FieldList columns, const char *format,
                   const char *path) {
    bool is_csv = same_text(format, "csv"), is_json = same_text(format, "json");
    buffer_printf(out, "CREATE OR REPLACE TEMPORARY VIEW %s", quote_name(out->arena, name));
    put_definitions(out, columns);
    buffer_printf(out, "USING %s OPTIONS (\n  path ",
                  is_csv    ? "CSV"
                  : is_json ? "JSON"
                            : "PARQUET");
    quote_string(out, bytes_of(path));
    // The reader takes both an empty field and "" for NULL, unless it has another mark for NULL.
    // Without enforceSchema it checks the header, rather than trust the order of the columns.
    if (is_csv)
        buffer_add(out, ",\n  header 'true',\n  enforceSchema 'false',\n  multiLine 'true',\n  "
                        "escape '\"',\n  nullValue '\\u0001'");
    buffer_add(out, is_csv || is_json ? ",\n  mode 'FAILFAST'\n);\n\n" : "\n);\n\n");
}

void put_create_table(Buffer *out, const char *verb, NameList path, FieldList columns) {
    buffer_printf(out, "%s %s", verb, quote_path(out->arena, path));
    put_definitions(out, columns);
    put_table_format(out, columns);
    buffer_add(out, ";\n\n");
}

void put_create_schema(Buffer *out, NameList table_path) {
    table_path.count--;
    buffer_printf(out, "CREATE SCHEMA IF NOT EXISTS %s;\n\n", quote_path(out->arena, table_path));
}

void put_column_list(Buffer *out, NameList names, const char *qualifier, int indent) {
    Arena *arena = out->arena;
    NameList quoted = {0};
    EACH(name, names)
        PUSH(arena, quoted,
             arena_printf(arena, "%s%s%s", qualifier ? qualifier : "", qualifier ? "." : "",
                          quote_name(arena, *name)));
    const char *line = names_join(arena, quoted, ", "),
               *margin = arena_printf(arena, "\n%*s", indent * 2, "");
    if (strlen(line) <= LONGEST_ONE_LINE_LIST)
        buffer_printf(out, "(%s)", line);
    else
        buffer_printf(out, "(%s  %s%s)", margin,
                      names_join(arena, quoted, arena_printf(arena, ",%s  ", margin)), margin);
}

// An assignment casts, so a NULL or an ordinary number needs no cast of its own.
void put_assigned(Buffer *out, const Type *type, Value value) {
    if (value.is_null)
        buffer_add(out, "NULL");
    else if (is_integral(type) ||
             (type->kind == TYPE_DECIMAL && type->precision <= DECIMAL_NARROW_DIGITS))
        value_format(out, type, value);
    else
        print_literal(out, type, value);
}

void put_insert_values(Buffer *out, NameList path, const Table *rows) {
    Arena scratch = {0};
    for (size_t row = 0; row < rows->rows; row++) {
        if (row % ROWS_PER_INSERT == 0)
            buffer_printf(out, "INSERT INTO %s VALUES\n", quote_path(out->arena, path));
        arena_reset(&scratch);
        Buffer line = {.arena = &scratch};
        for (int i = 0; i < rows->columns.count; i++) {
            buffer_add(&line, i ? ", " : "  (");
            put_assigned(&line, rows->columns.at[i].type, table_value(&scratch, rows, row, i));
        }
        bool is_last = row + 1 == rows->rows || (row + 1) % ROWS_PER_INSERT == 0;
        buffer_add(&line, is_last ? ");\n\n" : "),\n");
        buffer_append(out, line.at, line.length);
    }
    arena_free(&scratch);
}
