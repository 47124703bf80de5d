// Finds the separator and the header row from the shapes of a file's first rows.
#include "engine/csv/reader.h"

enum { SAMPLE_ROWS = 100, MOST_TITLE_ROWS = 30 };

// UTF-8 never holds this byte, so each line is one field.
#define NO_SEPARATOR ((char)0xFF)

typedef struct {
    int fields, filled;
    int reach;  // the position of the last filled field, from 1
    int values; // numbers and dates, which names seldom are
    bool starts_with_value;
    int gaps; // how many empty rows came before
    int line;
    const char *start;
} Shape;

typedef struct {
    Shape rows[SAMPLE_ROWS];
    int count, gaps;
} Sample;

static bool is_value(Bytes text) {
    Amount amount;
    Moment moment;
    return csv_amount(text, false, &amount) || csv_amount(text, true, &amount) ||
           csv_moment(text, false, &moment) || csv_moment(text, true, &moment);
}

static bool add_shape(void *context, const Record *record) {
    Sample *sample = context;
    Shape shape = {record->count, .gaps = sample->gaps, .line = record->line,
                   .start = record->start};
    for (int i = 0; i < record->count; i++) {
        Bytes text = record->fields[i].at ? bytes_trim(record->fields[i]) : (Bytes){0};
        if (!text.length)
            continue;
        shape.values += is_value(text);
        shape.starts_with_value |= !shape.filled++ && shape.values;
        shape.reach = i + 1;
    }
    if (shape.filled)
        sample->rows[sample->count++] = shape;
    else
        sample->gaps++;
    return sample->count < SAMPLE_ROWS;
}

static int rows_that_fit(const Sample *sample, int header) {
    const Shape *names = &sample->rows[header];
    int count = 0;
    for (int i = header + 1; i < sample->count; i++)
        count += sample->rows[i].fields >= names->reach && sample->rows[i].reach <= names->fields;
    return count;
}

// Being narrower is not enough: a header above rows that are too long must give an error.
static bool is_title(const Shape *row, const Shape *header) {
    bool is_apart = header->gaps > row->gaps;
    if (row->filled >= header->filled)
        return is_apart && row->values && !header->values;
    if (header->values)
        return row->filled == 1 && !header->starts_with_value && (row->fields == 1 || is_apart);
    if (row->filled == 1)
        return row->reach == 1 || header->filled > 2 || is_apart;
    return is_apart || row->values || row->filled * 2 <= header->filled;
}

static int find_header(const Sample *sample) {
    for (int header = MIN(MOST_TITLE_ROWS, sample->count - 2); header > 0; header--) {
        int titles = 0;
        while (titles < header && is_title(&sample->rows[titles], &sample->rows[header]))
            titles++;
        if (titles == header && rows_that_fit(sample, header) * 2 >= sample->count - header)
            return header;
    }
    return 0;
}

static bool is_padded(Bytes line, char separator) {
    int padded = 0, bare = 0;
    for (size_t i = 0; i + 1 < line.length; i++) {
        if (line.at[i] == separator && line.at[i + 1] != '\n' && line.at[i + 1] != '\r')
            ++*(line.at[i + 1] == ' ' ? &padded : &bare);
    }
    return padded && !bare;
}

static bool has_comma_in_number(Bytes text) {
    for (size_t i = 1; i + 1 < text.length; i++)
        if (text.at[i] == ',' && is_digit(text.at[i - 1]) && is_digit(text.at[i + 1]))
            return true;
    return false;
}

// Excel's way of naming the separator: a first line of sep=; or "sep=;".
static bool take_separator_line(Layout *layout) {
    Bytes line = csv_first_line(layout->text);
    size_t at = line.length && line.at[0] == '"';
    if (line.length < at + 5 || !bytes_spell((Bytes){line.at + at, 4}, "sep="))
        return false;
    char separator = line.at[at + 4];
    if (!separator || !strchr(",;\t|:^~ ", separator))
        return false;
    *layout = (Layout){separator, .line = 2,
                       .text = {line.at + line.length, layout->text.length - line.length}};
    return true;
}

void csv_find_layout(Reader *reader, Bytes text) {
    Layout whole = {NO_SEPARATOR, .is_padded = true, .line = 1, .text = text};
    // On a tie the earlier wins: a comma is the likeliest to be part of a value.
    const char *separators = take_separator_line(&whole) ? (char[]){whole.separator, 0} : "\t;|,";
    Layout *best = &reader->layout;
    *best = whole;
    int best_score = 0, titles = 0;
    for (; *separators; separators++) {
        Sample sample = {0};
        Record last;
        Layout trial = whole;
        trial.separator = *separators, trial.is_padded = true;
        csv_split(trial, add_shape, &sample, &last);
        int header = find_header(&sample);
        const Shape *names = &sample.rows[header];
        int score = (rows_that_fit(&sample, header) + 1) * 1000 + MIN(names->fields, 999);
        if (names->fields < 2 || score <= best_score)
            continue;
        best_score = score, titles = header;
        Bytes rest = {names->start, (size_t)(text.at + text.length - names->start)};
        *best = (Layout){*separators, .line = names->line, .text = rest};
    }
    best->is_padded = is_padded(csv_first_line(best->text), best->separator);
    best->has_number_commas = best->separator == ';' && has_comma_in_number(best->text);
    if (titles)
        csv_note(reader, "The column names are on line %d. The %s above %s skipped.", best->line,
                 titles > 1 ? "title rows" : "title row", titles > 1 ? "were" : "was");
}
