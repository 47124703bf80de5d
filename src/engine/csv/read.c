// CSV text in, a table out.
#include "base/map.h"
#include "engine/csv/reader.h"

// Spreadsheets stop at 16,384.
enum { MOST_COLUMNS = 16384 };

typedef struct {
    Reader reader;
    bool *is_unnamed; // by column
    int named;        // the position of the last named column, from 1
    int short_rows, first_short_line;
} Collector;

void csv_note(Reader *reader, const char *format, ...) {
    if (!reader->notes)
        return;
    va_list args;
    va_start(args, format);
    PUSH(reader->error->arena, *reader->notes, arena_vprintf(reader->error->arena, format, args));
    va_end(args);
}

static bool check_encoding(Reader *reader, Bytes text) {
    // Zero bytes at the start are the sign of UTF-16, which could otherwise pass.
    size_t valid =
        text.length && memchr(text.at, 0, MIN(text.length, 4)) ? 0 : utf8_valid_length(text);
    if (valid == text.length)
        return true;
    int line = 1;
    for (size_t end = 0;
         (end += csv_first_line((Bytes){text.at + end, text.length - end}).length) <= valid;)
        line++;
    return fail(
        reader->error, MALFORMED_CSV, NO_SPAN,
        "%s, line %d: this is not UTF-8 text. Save the file as UTF-8 (in Excel, \"CSV UTF-8\").",
        reader->name, line);
}

static bool is_blank(Bytes field) {
    return !field.at || !bytes_trim(field).length;
}

static bool read_header(Collector *collector, const Record *record) {
    Reader *reader = &collector->reader;
    Arena *arena = &reader->arena;
    if (record->count > MOST_COLUMNS)
        return fail(reader->error, LIMIT_EXCEEDED, NO_SPAN, "%s has more than %s columns.",
                    reader->name, count_text(arena, MOST_COLUMNS));
    FieldList columns = {0};
    Map taken = {arena}, seen = {arena};
    collector->is_unnamed = NEW_ARRAY(arena, bool, record->count);
    // Names that the file gives are taken first, so that a name we make up never displaces one.
    for (int i = 0; i < record->count; i++) {
        Bytes text = is_blank(record->fields[i]) ? bytes_of("") : bytes_trim(record->fields[i]);
        const char *name = arena_strndup(arena, text.at, text.length);
        if (*name && !map_get(&seen, name_fold(arena, name))) {
            map_put(&seen, name_fold(arena, name), reader);
            PUSH(arena, columns, (Field){unique_name(&taken, name), type_of(TYPE_STRING)});
        } else {
            PUSH(arena, columns, (Field){name});
        }
        collector->is_unnamed[i] = !*name;
        collector->named = *name ? i + 1 : collector->named;
    }
    for (int i = 0; i < columns.count; i++) {
        Field *column = &columns.at[i];
        if (column->type)
            continue;
        const char *given = column->name;
        *column =
            (Field){unique_name(&taken, *given ? given : arena_printf(arena, "column_%d", i + 1)),
                    type_of(TYPE_STRING)};
        if (*given)
            csv_note(reader, "The name `%s` is repeated, so column %d is called `%s`.", given,
                     i + 1, column->name);
    }
    reader->cells = table_new(columns);
    return true;
}

static bool add_record(void *context, const Record *record) {
    Collector *collector = context;
    Reader *reader = &collector->reader;
    if (csv_is_empty(record, reader->layout.separator))
        return true;
    if (!reader->cells)
        return read_header(collector, record);
    int width = reader->cells->columns.count;
    for (int i = width; i < record->count; i++) {
        if (!is_blank(record->fields[i]))
            return fail(reader->error, MALFORMED_CSV, NO_SPAN,
                        "%s, line %d: '%s' is in column %d, but the header has only %d. Put quotes "
                        "around any value that holds the separator.",
                        reader->name, record->line, text_excerpt(&reader->arena, record->fields[i]),
                        i + 1, width);
    }
    if (record->count < collector->named && !collector->short_rows++)
        collector->first_short_line = record->line;
    if (!table_add_row(reader->cells, reader->error))
        return false;
    PUSH(&reader->arena, reader->lines, record->line);
    for (int i = 0; i < width; i++) {
        Bytes field = i < record->count ? record->fields[i] : (Bytes){0};
        table_set(reader->cells, i, (Cell){field.at ? CELL_TEXT : CELL_NULL, .bytes = field});
    }
    return true;
}

static bool collect_cells(Collector *collector) {
    Reader *reader = &collector->reader;
    Record last;
    SplitEnd end = csv_split(reader->layout, add_record, collector, &last);
    if (end == SPLIT_UNCLOSED_QUOTE || end == SPLIT_STRAY_QUOTE) {
        Bytes text = reader->layout.text;
        Bytes line =
            csv_first_line((Bytes){last.start, (size_t)(text.at + text.length - last.start)});
        bool is_named = reader->cells && last.count < reader->cells->columns.count;
        return fail(reader->error, MALFORMED_CSV, NO_SPAN,
                    "%s, line %d, column %s: a quote is not closed %s, in the row '%s'. End the "
                    "value with a quote, and double any quote inside it.",
                    reader->name, last.line,
                    is_named ? arena_printf(&reader->arena, "`%s`",
                                            reader->cells->columns.at[last.count].name)
                             : count_text(&reader->arena, last.count + 1),
                    end == SPLIT_STRAY_QUOTE ? "where its value ends" : "before the file ends",
                    text_excerpt(&reader->arena, bytes_trim(line)));
    }
    if (end == SPLIT_STOPPED)
        return false;
    if (collector->short_rows)
        csv_note(reader, "Line %d has fewer values than the header (%s in all). The rest are NULL.",
                 collector->first_short_line,
                 collector->short_rows == 1
                     ? "1 such row"
                     : arena_printf(&reader->arena, "%s such rows",
                                    count_text(&reader->arena, collector->short_rows)));
    return collector->named ||
           fail(reader->error, MALFORMED_CSV, NO_SPAN,
                "%s is empty. It needs a first row that names the columns.", reader->name);
}

// Such a row is kept, but would count everything twice in a sum.
static void note_total_row(Reader *reader) {
    static const char *const words[] = {"total", "totals", "total:", "grand total", "sum"};
    const Table *cells = reader->cells;
    Cell label = {CELL_NULL};
    for (int i = 0; cells->rows > 1 && label.kind == CELL_NULL && i < cells->columns.count; i++)
        label = table_cell(cells, cells->rows - 1, i);
    for (int i = 0; label.kind != CELL_NULL && i < COUNT(words); i++)
        if (bytes_spell(bytes_trim(label.bytes), words[i]))
            csv_note(reader,
                     "Line %d looks like a row of totals. It was kept, so filter it out before "
                     "adding up.",
                     reader->lines.at[cells->rows - 1]);
}

// Trailing separators make columns with neither a name nor a value.
static bool is_real_column(const Collector *collector, int column) {
    Buffer *all = &collector->reader.cells->stores[column].dictionary.bytes;
    return !collector->is_unnamed[column] || !is_blank((Bytes){all->at, all->length});
}

static bool choose_columns(Collector *collector, FieldList declared, IntList *chosen) {
    Reader *reader = &collector->reader;
    FieldList found = reader->cells->columns;
    bool *is_taken = NEW_ARRAY(&reader->arena, bool, found.count);
    EACH(field, declared) {
        int index = (int)(field - declared.at);
        if (index >= found.count || !same_name(found.at[index].name, field->name))
            index = field_index(found, field->name);
        if (index < 0 || is_taken[index]) {
            NameList names = field_names(&reader->arena, found);
            return fail(reader->error, MALFORMED_CSV, NO_SPAN,
                        "%s has no %scolumn `%s`. Its columns are %s.", reader->name,
                        index < 0 ? "" : "second ", field->name,
                        names_join(&reader->arena, names, ", "));
        }
        is_taken[index] = true;
        PUSH(&reader->arena, *chosen, index);
    }
    for (int i = 0; i < found.count; i++) {
        if (is_taken[i] || !is_real_column(collector, i))
            continue;
        if (declared.count)
            csv_note(reader, "Column `%s` is not among the declared columns, and was left out.",
                     found.at[i].name);
        else
            PUSH(&reader->arena, *chosen, i);
    }
    return true;
}

static Table *type_columns(Reader *reader, FieldList declared, IntList chosen) {
    note_total_row(reader);
    FieldList columns = declared;
    for (int i = declared.count; i < chosen.count; i++)
        PUSH(&reader->arena, columns, reader->cells->columns.at[chosen.at[i]]);
    Table *table = table_new(columns);
    table->rows = table->capacity = reader->cells->rows;
    for (int i = 0; i < chosen.count; i++) {
        const Type *type = csv_take_column(
            reader, chosen.at[i], declared.count ? declared.at[i].type : NULL, &table->stores[i]);
        if (!type) {
            table_release(table);
            return NULL;
        }
        table->columns.at[i].type = type_copy(&table->arena, type);
    }
    return table;
}

Table *csv_read(Bytes text, const char *name, FieldList declared, NameList *notes, Error *error) {
    Collector collector = {{.name = name, .notes = notes, .error = error}};
    Reader *reader = &collector.reader;
    if (text.length >= 3 && !memcmp(text.at, "\xEF\xBB\xBF", 3))
        text.at += 3, text.length -= 3;
    Table *table = NULL;
    IntList chosen = {0};
    if (check_encoding(reader, text)) {
        csv_find_layout(reader, text.length ? text : bytes_of(""));
        if (collect_cells(&collector) && choose_columns(&collector, declared, &chosen))
            table = type_columns(reader, declared, chosen);
    }
    table_release(reader->cells);
    arena_free(&reader->arena);
    return table;
}
