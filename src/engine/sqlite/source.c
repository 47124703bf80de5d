// Reading a source. Databricks pads the values of a CHAR column as it reads them.
#include "base/text.h"
#include "engine/sqlite/program.h"

static size_t shortfall(const Source *source, int column, Cell cell) {
    size_t width = (size_t)source->columns.at[column].type->width;
    return width && cell.kind == CELL_TEXT ? width - MIN(width, utf8_length(cell.bytes)) : 0;
}

static bool needs_padding(const Source *source, const Table *table) {
    for (int i = 0; i < source->columns.count; i++)
        for (size_t row = 0; source->columns.at[i].type->width && row < table->rows; row++)
            if (shortfall(source, i, table_cell(table, row, i)))
                return true;
    return false;
}

Table *source_rows(const Surroundings *surroundings, const Source *source, Error *error) {
    Table *table = surroundings->read_source(surroundings->context, source, error);
    if (!table || !needs_padding(source, table))
        return table;
    Table *padded = table_new(source->columns);
    Buffer text = {0};
    for (size_t row = 0; row < table->rows && table_add_row(padded, error); row++) {
        for (int i = 0; i < source->columns.count; i++) {
            Cell cell = table_cell(table, row, i);
            size_t spaces = shortfall(source, i, cell);
            if (spaces) {
                text.length = 0;
                buffer_append(&text, cell.bytes.at, cell.bytes.length);
                memset(buffer_extend(&text, spaces), ' ', spaces);
                cell.bytes = buffer_bytes(&text);
            }
            table_set(padded, i, cell);
        }
    }
    buffer_free(&text);
    table_release(table);
    if (!failed(error))
        return padded;
    table_release(padded);
    return NULL;
}
