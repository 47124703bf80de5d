// The stages of reading a file: find its layout, split it into text, then type each column.
#pragma once

#include "base/text.h"
#include "engine/csv.h"

#define MALFORMED_CSV "MALFORMED_CSV_RECORD"

typedef struct {
    char separator;
    bool is_padded;         // a space follows each separator, so spaces are not part of the values
    bool has_number_commas; // semicolons separate, and somewhere a comma stands between digits
    int line;               // where the text starts, counting from 1
    Bytes text;
} Layout;

typedef struct {
    Arena arena;
    const char *name;
    NameList *notes;
    Error *error;
    Layout layout;   // from the header on
    Table *cells;    // every column as text
    LIST(int) lines; // where each row starts
} Reader;

void csv_note(Reader *reader, const char *format, ...) PRINTF_LIKE(2, 3);

// records.c

typedef struct {
    Bytes *fields; // `at` is NULL for an empty field without quotes
    int count;
    int line;
    const char *start, *end;
} Record;

typedef enum { SPLIT_DONE, SPLIT_STOPPED, SPLIT_UNCLOSED_QUOTE, SPLIT_STRAY_QUOTE } SplitEnd;
// Returns false to stop.
typedef bool RecordVisitor(void *context, const Record *record);

// After a fault, `last` has the record's line and start, and how many fields were whole.
SplitEnd csv_split(Layout layout, RecordVisitor *visit, void *context, Record *last);
// The first line, with its line end.
Bytes csv_first_line(Bytes text);
// Whether the record has nothing but separators and spaces.
bool csv_is_empty(const Record *record, char separator);

// layout.c

void csv_find_layout(Reader *reader, Bytes text);

// spellings.c. Each reads trimmed text.

typedef struct {
    Decimal number; // the scale is negative after a large exponent
    Bytes currency;
    bool has_exponent;
    bool is_code; // "0042", "+4712345678" and "12E3" would lose something as numbers
} Amount;

typedef struct {
    int64_t micros; // as written
    int64_t zone_offset;
    bool has_time, has_short_year;
} Moment;

bool csv_amount(Bytes text, bool decimal_comma, Amount *out);
bool csv_moment(Bytes text, bool day_first, Moment *out);
// Whether it is one of the words that stand for a missing number, date or boolean.
bool csv_means_missing(Bytes text);

// column.c

// Moves a column of `cells` into `store`, as the type given or, without one, as the type inferred.
// Returns that type, or NULL on failure.
const Type *csv_take_column(Reader *reader, int column, const Type *declared, Store *store);
