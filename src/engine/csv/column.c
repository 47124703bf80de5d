// A column of text in, a typed column out. All the work is done once for each distinct value.
#include "base/calendar.h"
#include "base/floating.h"
#include "engine/csv/reader.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Reader *reader;
    const char *name;
    Store *source;
    // Numbers and dates each have two conventions, of which a column keeps to one.
    bool is_european;  // a decimal comma, or the day before the month
    const char *doubt; // why the convention can't be told
    uint32_t doubtful; // the value that shows it
} Column;

static uint32_t value_count(const Column *column) {
    return column->source->dictionary.count;
}

static const char *excerpt(const Column *column, uint32_t code) {
    return text_excerpt(&column->reader->arena,
                        dictionary_entry(&column->source->dictionary, code));
}

// Empty when the value would be NULL in a column that is not text.
static Bytes spelling(const Column *column, uint32_t code) {
    Bytes text = bytes_trim(dictionary_entry(&column->source->dictionary, code));
    return csv_means_missing(text) ? (Bytes){0} : text;
}

static int first_line(const Column *column, uint32_t code) {
    size_t row = 0;
    while (column->source->codes[row] != code)
        row++;
    return column->reader->lines.at[row];
}

// What the values have in common under one convention.
typedef struct {
    uint32_t read;    // how many values, before the first that can't be read
    int whole, scale; // the most digits before and after the point
    bool beyond_int, beyond_bigint, has_exponent, has_code, has_time, has_short_year;
    Bytes currency;
    uint32_t other_currency; // the first value in a second currency
} Survey;

typedef bool SurveyStep(Survey *survey, Bytes text, bool is_european);

static bool survey_amount(Survey *survey, Bytes text, bool is_european) {
    Amount amount;
    if (!csv_amount(text, is_european, &amount))
        return false;
    Decimal number = amount.number;
    survey->whole = MAX(survey->whole, decimal_digits(number.units) - number.scale);
    survey->scale = MAX(survey->scale, number.scale);
    survey->beyond_int |= number.units != (int32_t)number.units;
    survey->beyond_bigint |= number.units != (int64_t)number.units;
    survey->has_exponent |= amount.has_exponent;
    survey->has_code |= amount.is_code;
    if (!survey->currency.at)
        survey->currency = amount.currency;
    if (amount.currency.at && !survey->other_currency &&
        !bytes_equal(amount.currency, survey->currency))
        survey->other_currency = survey->read + 1;
    return true;
}

static bool survey_moment(Survey *survey, Bytes text, bool is_european) {
    Moment moment;
    if (!csv_moment(text, is_european, &moment))
        return false;
    survey->has_time |= moment.has_time;
    survey->has_short_year |= moment.has_short_year;
    return true;
}

static Survey survey_column(const Column *column, bool as_amounts, bool is_european) {
    Survey survey = {0};
    for (; survey.read < value_count(column); survey.read++) {
        Bytes text = spelling(column, survey.read + 1);
        if (text.length &&
            !(as_amounts ? survey_amount : survey_moment)(&survey, text, is_european))
            break;
    }
    return survey;
}

static bool has(Bytes text, char c) {
    return text.length && memchr(text.at, c, text.length);
}

// The first value with two meanings, or 0 when there is none or some value settles the matter.
static uint32_t find_two_meanings(const Column *column, bool as_amounts) {
    uint32_t found = 0;
    for (uint32_t code = 1; code <= value_count(column); code++) {
        Bytes text = spelling(column, code);
        Amount amount;
        Moment moments[2];
        // A date that starts with its year has one meaning.
        if (as_amounts ? !has(text, ',') && !has(text, '.')
                       : text.length < 5 ||
                             (text.at[4] == '-' && is_digit(text.at[1]) && is_digit(text.at[2])))
            continue;
        if (as_amounts ? !csv_amount(text, true, &amount)
                       : !csv_moment(text, true, moments) || !csv_moment(text, false, moments + 1))
            return 0;
        if (!found && (as_amounts || moments[0].micros != moments[1].micros))
            found = code;
    }
    return found;
}

static bool any_value_has(const Column *column, char c) {
    Buffer *all = &column->source->dictionary.bytes;
    return has((Bytes){all->at, all->length}, c);
}

// Picks the convention that reads furthest.
static Survey choose_convention(Column *column, bool as_amounts) {
    Survey survey = survey_column(column, as_amounts, false);
    column->is_european = false;
    if (survey.read < value_count(column)) {
        Survey other = survey_column(column, as_amounts, true);
        column->is_european = other.read > survey.read;
        survey = column->is_european ? other : survey;
        if (survey.read < value_count(column))
            return survey;
    }
    if (survey.other_currency) {
        column->doubtful = survey.other_currency;
        column->doubt = "is in another currency than the values above it. Put the currency in a "
                        "column of its own";
    }
    if (column->is_european || column->doubt)
        return survey;
    // 1.234 is plain notation, unless the file may be using decimal commas.
    if (as_amounts && !any_value_has(column, ',') && !column->reader->layout.has_number_commas)
        return survey;
    if ((column->doubtful = find_two_meanings(column, as_amounts)))
        column->doubt = as_amounts ? "is ambiguous: its mark could separate thousands or decimals. "
                                     "Save the numbers without thousands separators, between commas"
                                   : "is ambiguous: the day or the month could come first. Save "
                                     "the dates as YYYY-MM-DD";
    return survey;
}

// A column of nothing but "F" or "NO" is more likely to hold codes than answers.
static bool holds_booleans(const Column *column) {
    bool seen[2] = {false, false}, is_spelled_out = false;
    for (uint32_t code = 1; code <= value_count(column); code++) {
        Bytes text = spelling(column, code);
        Value value;
        if (!text.length)
            continue;
        if (is_digit(text.at[0]) || value_parse(type_of(TYPE_BOOLEAN), text, &value) != READ_OK)
            return false;
        seen[value.integer] = true;
        is_spelled_out |= text.length > 2;
    }
    return is_spelled_out || (seen[0] && seen[1]);
}

static const Type *number_type(Arena *arena, const Survey *survey) {
    int digits = survey->whole + survey->scale;
    if (survey->has_code)
        return type_of(TYPE_STRING);
    if (!survey->scale && !survey->has_exponent && !survey->currency.at)
        return type_of(survey->beyond_bigint ? TYPE_STRING
                       : survey->beyond_int  ? TYPE_BIGINT
                                             : TYPE_INT);
    if (digits > DECIMAL_DIGITS)
        return type_of(survey->has_exponent && survey->whole <= 308 && survey->scale <= 324
                           ? TYPE_DOUBLE
                           : TYPE_STRING);
    return type_decimal(arena,
                        digits <= DECIMAL_NARROW_DIGITS ? DECIMAL_NARROW_DIGITS : DECIMAL_DIGITS,
                        survey->scale);
}

static bool has_values(const Column *column) {
    for (uint32_t code = 1; code <= value_count(column); code++) {
        if (spelling(column, code).length)
            return true;
    }
    return false;
}

// Says what keeps a column from being numbers or dates, when most of its first values are.
static void note_odd_value(const Column *column, bool as_amounts, uint32_t odd) {
    enum { VALUES_LOOKED_AT = 100 };
    SurveyStep *step = as_amounts ? survey_amount : survey_moment;
    uint32_t count = MIN(value_count(column), VALUES_LOOKED_AT), fitting = 0;
    for (uint32_t code = 1; code <= count; code++) {
        Survey survey = {0};
        Bytes text = spelling(column, code);
        fitting += step(&survey, text, false) || step(&survey, text, true);
    }
    if (fitting * 2 >= count)
        csv_note(column->reader,
                 "Column `%s` is text because '%s' on line %d is not a %s like the others.",
                 column->name, excerpt(column, odd), first_line(column, odd),
                 as_amounts ? "number" : "date");
}

static const Type *infer(Column *column) {
    if (!has_values(column))
        return type_of(TYPE_STRING);
    if (holds_booleans(column))
        return type_of(TYPE_BOOLEAN);
    Survey survey = choose_convention(column, true);
    if (survey.read == value_count(column))
        return number_type(&column->reader->arena, &survey);
    uint32_t numbers = survey.read;
    survey = choose_convention(column, false);
    if (survey.read == value_count(column)) {
        if (survey.has_short_year && !column->doubt)
            csv_note(column->reader, "Column `%s` has two-digit years, read as 1950 to 2049.",
                     column->name);
        return type_of(survey.has_time ? TYPE_TIMESTAMP : TYPE_DATE);
    }
    note_odd_value(column, true, numbers + 1);
    note_odd_value(column, false, survey.read + 1);
    return type_of(TYPE_STRING);
}

// Never rounds, except to a FLOAT or DOUBLE.
static bool convert_amount(Arena *arena, const Type *type, Decimal number, Value *out) {
    if (is_floating(type)) {
        Buffer text = {.arena = arena};
        decimal_format(&text, (Decimal){number.units, 0});
        buffer_printf(&text, "e%d", -number.scale);
        return floating_parse(buffer_bytes(&text), type->kind == TYPE_FLOAT, &out->real) &&
               isfinite(out->real);
    }
    int scale = type->kind == TYPE_DECIMAL ? type->scale : 0;
    for (; number.scale > scale && number.units % 10 == 0; number.scale--)
        number.units /= 10;
    if (number.scale > scale || scale - number.scale > DECIMAL_DIGITS ||
        (number.scale < scale && !decimal_rescale(number, scale, ROUND_DOWN, &number.units)))
        return false;
    if (type->kind == TYPE_DECIMAL)
        return decimal_fits(out->units = number.units, type->precision);
    out->integer = (int64_t)number.units;
    return integer_fits(type, number.units);
}

static bool convert(const Column *column, Arena *arena, const Type *type, Bytes text, Value *out) {
    Amount amount;
    Moment moment;
    *out = (Value){0};
    // An amount has no negative zero.
    if (is_numeric(type) && csv_amount(text, column->is_european, &amount) &&
        !(is_floating(type) && bytes_spell(text, "-0.0")))
        return convert_amount(arena, type, amount.number, out);
    if (is_datetime(type) && csv_moment(text, column->is_european, &moment)) {
        out->integer = type->kind == TYPE_DATE        ? floor_divide(moment.micros, MICROS_PER_DAY)
                       : type->kind == TYPE_TIMESTAMP ? moment.micros - moment.zone_offset
                                                      : moment.micros;
        return type->kind != TYPE_DATE || moment.micros % MICROS_PER_DAY == 0;
    }
    if (value_parse(type, text, out) != READ_OK)
        return false;
    // A cast forgives too much here (it reads "2026" as a date), so only what it writes is taken.
    return !(is_numeric(type) || is_datetime(type)) || bytes_spell(text, "inf") ||
           bytes_spell(text, "nan") || bytes_equal(text, bytes_of(value_text(arena, type, *out)));
}

static bool reject(const Column *column, uint32_t code, const char *reason) {
    return fail(column->reader->error, MALFORMED_CSV, NO_SPAN, "%s, line %d, column `%s`: '%s' %s.",
                column->reader->name, first_line(column, code), column->name, excerpt(column, code),
                reason);
}

// Makes `distinct` hold each value at its code, with NULL at 0.
static bool convert_values(const Column *column, const Type *type, Table *distinct) {
    Reader *reader = column->reader;
    Arena scratch = {0};
    bool noted = false;
    for (uint32_t code = 0; code <= value_count(column) && table_add_row(distinct, reader->error);
         code++) {
        Bytes text = code ? spelling(column, code) : (Bytes){0};
        Value value = NULL_VALUE;
        if (text.length && !convert(column, &scratch, type, text, &value)) {
            reject(column, code,
                   arena_printf(&scratch,
                                "can't be read exactly as %s. Correct it, or give the "
                                "column another type",
                                type_sql(&scratch, type)));
            break;
        }
        if (code && !text.at && !noted) {
            csv_note(reader, "In column `%s`, '%s' was read as NULL.", column->name,
                     excerpt(column, code));
            noted = true;
        }
        table_set(distinct, 0, cell_from_value(&scratch, type, value));
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return !failed(reader->error);
}

static void spread_values(Store *distinct, const uint32_t *codes, size_t rows, Store *store) {
    *store = (Store){distinct->kind, .dictionary = distinct->dictionary};
    distinct->dictionary = (Dictionary){0};
    if (store->kind >= CELL_TEXT) {
        store->codes = must_calloc(rows + 1, sizeof *store->codes);
        for (size_t row = 0; row < rows; row++)
            store->codes[row] = distinct->codes[codes[row]];
        return;
    }
    store->numbers = must_calloc(rows + 1, sizeof *store->numbers);
    store->nulls = must_calloc(rows + 1, sizeof *store->nulls);
    for (size_t row = 0; row < rows; row++) {
        store->numbers[row] = distinct->numbers[codes[row]];
        store->nulls[row] = distinct->nulls[codes[row]];
    }
}

const Type *csv_take_column(Reader *reader, int index, const Type *declared, Store *store) {
    Column column = {reader, reader->cells->columns.at[index].name, &reader->cells->stores[index]};
    const Type *type = declared ? declared : infer(&column);
    if (declared && (is_numeric(type) || is_datetime(type)))
        choose_convention(&column, is_numeric(type));
    if (!column.doubt && !column.is_european && !declared && type->kind == TYPE_DECIMAL &&
        reader->layout.separator == ';' && find_two_meanings(&column, true))
        csv_note(
            reader,
            "In column `%s`, the points were read as decimal points, not as separating thousands.",
            column.name);
    if (column.doubt && declared) {
        reject(&column, column.doubtful, column.doubt);
        return NULL;
    }
    if (column.doubt && type->kind != TYPE_STRING) {
        csv_note(reader, "Column `%s` stays text because '%s' on line %d %s.", column.name,
                 excerpt(&column, column.doubtful), first_line(&column, column.doubtful),
                 column.doubt);
        type = type_of(TYPE_STRING);
    }
    if (form_of(type) == FORM_BYTES) {
        *store = *column.source;
        store->kind = cell_kind_of(type);
        *column.source = (Store){CELL_TEXT};
        return type;
    }
    Table *distinct = table_new((FieldList){&(Field){column.name, type}, 1});
    bool converted = convert_values(&column, type, distinct);
    if (converted)
        spread_values(distinct->stores, column.source->codes, reader->cells->rows, store);
    table_release(distinct);
    return converted ? type : NULL;
}
