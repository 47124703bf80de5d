// Functions of dates and times.
#include "base/text.h"
#include "sql/date_part.h"
#include "sql/functions/arguments.h"

static const Type *reject_part(Checker *checker, const Expr *call, const char *code,
                               const char *choices) {
    const Expr *word = call->args.at[0];
    check_fail(checker, code, word->span, "%s can't take %s here. Use %s.", call->name,
               text_excerpt(checker->arena, word->value.bytes), choices);
    return NULL;
}

static const Type *part_of_interval(Checker *checker, const Expr *call, DatePart part) {
    static const DatePart units[] = {
        [UNIT_YEAR] = PART_YEAR, [UNIT_MONTH] = PART_MONTH,   [UNIT_DAY] = PART_DAY,
        [UNIT_HOUR] = PART_HOUR, [UNIT_MINUTE] = PART_MINUTE, [UNIT_SECOND] = PART_SECOND};
    const Type *type = call->args.at[1]->type;
    IntervalUnit last = is_interval(type) ? type->to : UNIT_SECOND;
    for (IntervalUnit unit = is_interval(type) ? type->from : UNIT_YEAR; unit <= last; unit++)
        if (units[unit] == part)
            return part == PART_SECOND
                       ? call->type
                       : type_of(part == PART_YEAR || part == PART_DAY ? TYPE_INT : TYPE_TINYINT);
    return reject_part(checker, call, "INVALID_EXTRACT_FIELD", "one of the interval's own units");
}

static const Type *resolve_date_part(Checker *checker, Expr *call) {
    if (expr_as_written(call->args.at[0])->type->kind == TYPE_NULL)
        return define_call(checker, call, "CAST(NULL AS DOUBLE)");
    if (!is_constant(checker, call->args.at[0]))
        check_fail(checker, "NON_FOLDABLE_ARGUMENT", call->args.at[0]->span,
                   "The part to take can't vary by row.");
    const char *word = literal_argument(checker, call, 0);
    if (!word)
        return NULL;
    DatePart part = date_part_named(bytes_of(word), FOR_EXTRACTING);
    call->type = part == PART_SECOND ? type_decimal(checker->arena, 8, 6) : type_of(TYPE_INT);
    const Type *type = call->args.at[1]->type;
    if (is_interval(type) || type->kind == TYPE_CALENDAR_INTERVAL)
        return part_of_interval(checker, call, part);
    if (part == PART_NONE)
        return reject_part(checker, call, "INVALID_EXTRACT_FIELD",
                           "YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, "
                           "MINUTE or SECOND");
    if (type->kind != TYPE_STRING && !is_datetime(type))
        require_written_as(checker, call, 1, TYPE_DATE, TYPE_TIMESTAMP);
    if (!is_datetime(type))
        cast_argument_to(checker, call, 1, type_of(part <= PART_DAY ? TYPE_DATE : TYPE_TIMESTAMP));
    return call->type;
}

static bool check_unit(Checker *checker, const Expr *call, bool takes_day_of_year) {
    const char *word = constant_string(call->args.at[0]);
    if (!word)
        return reject_call(checker, call->args.at[0], "%s needs a unit first, such as DAY.",
                           call->name);
    DatePart part = date_part_named(bytes_of(word), FOR_COUNTING);
    if (part != PART_NONE && (takes_day_of_year || part != PART_DAY_OF_YEAR))
        return true;
    return reject_part(checker, call, "INVALID_PARAMETER_VALUE",
                       "YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or "
                       "MICROSECOND");
}

static const Type *resolve_add(Checker *checker, Expr *call) {
    if (call->args.count == 3)
        return check_unit(checker, call, true) ? call->args.at[2]->type : NULL;
    if (expr_as_written(call->args.at[1])->type->kind != TYPE_STRING)
        require_written_as(checker, call, 1, TYPE_TINYINT, TYPE_INT);
    return call->type;
}

static const Type *resolve_difference(Checker *checker, Expr *call) {
    return call->args.count == 2 || check_unit(checker, call, false) ? call->type : NULL;
}

// Seconds are counted to the microsecond, whatever type they come in.
static void cast_seconds(Checker *checker, Expr *call, int index, int precision) {
    if (index >= call->args.count)
        return;
    call->args.at[index] = (Expr *)expr_as_written(call->args.at[index]);
    cast_argument_to(checker, call, index, type_decimal(checker->arena, precision, 6));
}

static const Type *resolve_make_timestamp(Checker *checker, Expr *call) {
    cast_seconds(checker, call, 5, 16);
    return call->type;
}

static const Type *resolve_make_interval(Checker *checker, Expr *call) {
    cast_seconds(checker, call, 6, 18);
    return type_of(TYPE_CALENDAR_INTERVAL);
}

static const Type *resolve_make_day_time(Checker *checker, Expr *call) {
    cast_seconds(checker, call, 3, 18);
    return type_of(TYPE_DAY_TIME);
}

static const Type *resolve_make_year_month(Checker *checker, Expr *call) {
    (void)checker, (void)call;
    return type_of(TYPE_YEAR_MONTH);
}

// For the functions whose one argument must have its type already.
static const Type *resolve_uncast(Checker *checker, Expr *call) {
    TypeKind kind = call->args.at[0]->type->kind;
    require_written_as(checker, call, 0, kind, kind);
    return call->type;
}

static const Type *resolve_seconds(Checker *checker, Expr *call) {
    require_written_as(checker, call, 0, TYPE_TINYINT, TYPE_DOUBLE);
    return call->type;
}

// Without a pattern this is a cast. So it is for a date or time, whatever the pattern.
static const Type *resolve_conversion(Checker *checker, Expr *call) {
    const Type *from = call->args.at[0]->type;
    bool takes_numbers = call->type->kind == TYPE_TIMESTAMP && is_numeric(from);
    if (is_nested(from) || (takes_numbers && call->args.count == 2))
        require_written_as(checker, call, 0, TYPE_STRING, TYPE_STRING);
    if (!is_datetime(from) && !takes_numbers)
        cast_argument_to(checker, call, 0, type_of(TYPE_STRING));
    if (call->args.count == 2 && !is_datetime(from))
        return call->type;
    return define_call(checker, call,
                       arena_printf(checker->arena, "%s({1} AS %s)",
                                    starts_with(call->function->name, "try_") ? "TRY_CAST" : "CAST",
                                    type_sql(checker->arena, call->type)));
}

// Before 1970 this drops a fraction of a second upwards, where unix_seconds rounds down.
static const Type *resolve_unix_timestamp(Checker *checker, Expr *call) {
    static const char *const meanings[] = {
        "unix_seconds(current_timestamp())",
        "unix_micros(to_timestamp({1}, 'yyyy-MM-dd HH:mm:ss')) DIV 1000000",
        "unix_micros(to_timestamp({1}, {2})) DIV 1000000",
    };
    if (call->args.count && !is_datetime(call->args.at[0]->type))
        require_written_as(checker, call, 0, TYPE_STRING, TYPE_STRING);
    if (call->args.count == 2)
        require_written_as(checker, call, 1, TYPE_STRING, TYPE_STRING);
    return define_call(checker, call, meanings[call->args.count]);
}

static const Type *resolve_from_unixtime(Checker *checker, Expr *call) {
    return define_call(checker, call,
                       call->args.count == 2
                           ? "date_format(timestamp_seconds(BIGINT({1})), {2})"
                           : "date_format(timestamp_seconds(BIGINT({1})), 'yyyy-MM-dd HH:mm:ss')");
}

#define A_DATE "DATE '2026-03-31'"
#define A_TIME "TIMESTAMP '2026-03-31 14:30:05'"
#define OF_DATE(name, help, sql) \
    { name, "date -> int", help, name "(" A_DATE ")", .define = sql }
#define OF_TIME(name, help, sql) \
    { name, "timestamps -> int", help, name "(" A_TIME ")", .define = sql }
#define SINCE_1970(name, unit)                                                  \
    {                                                                           \
        name, "timestamp -> bigint", "Whole " unit " since 1970 began in UTC.", \
            name "(" A_TIME ")", .resolve = resolve_uncast                      \
    }
#define MAKE_TIME(name, result, help, seconds)                                           \
    {                                                                                    \
        name, "int, int, int, int, int, numeric" result, help,                           \
            name "(2026, 3, 31, 14, 30, " seconds ")", .resolve = resolve_make_timestamp \
    }
#define CONVERSION(name, result, help, arguments) \
    { name, "any, string? -> " result, help, name "(" arguments ")", .resolve = resolve_conversion }
#define ADDS_UNITS "const string, bigint, timestamps -> ?"
#define COUNTS_UNITS "const string, timestamp, timestamp -> bigint"
#define INTERVAL_PARTS "int?, int?, int?, int?, int?, int?, numeric? -> ?"

static const Function rows[] = {
    {"current_date",
     "-> date",
     "The date on which the run began.",
     "current_date()",
     {"curdate"},
     .marks = MARK_CLOCK,
     .takes = TAKES_NO_PARENTHESES},
    {"current_timestamp",
     "-> timestamp",
     "The time at which the run began.",
     "current_timestamp()",
     {"now", "getdate"},
     .marks = MARK_CLOCK,
     .takes = TAKES_NO_PARENTHESES},
    {"localtimestamp", "-> timestamp_ntz", "The time at which the run began, without a zone.",
     "localtimestamp()", .define = "CAST(current_timestamp() AS TIMESTAMP_NTZ)",
     .marks = MARK_CLOCK},
    {"current_timezone", "-> string", "The zone that times are read and shown in.",
     "current_timezone()", .define = "'UTC'"},

    {"date_part",
     "string, any -> ?",
     "A part of a date, time or interval. Also written extract(YEAR FROM x).",
     "date_part('QUARTER', " A_DATE ")",
     {"datepart", "extract"},
     .resolve = resolve_date_part},
    OF_DATE("year", "The year.", "extract(YEAR FROM {1})"),
    OF_DATE("quarter", "The quarter of the year, from 1 to 4.", "extract(QUARTER FROM {1})"),
    OF_DATE("month", "The month, from 1 to 12.", "extract(MONTH FROM {1})"),
    {"day",
     "date -> int",
     "The day of the month.",
     "day(" A_DATE ")",
     {"dayofmonth"},
     .define = "extract(DAY FROM {1})"},
    OF_DATE("dayofweek", "The day of the week, from 1 for Sunday.", "extract(DOW FROM {1})"),
    OF_DATE("weekday", "The day of the week, from 0 for Monday.", "extract(DOW_ISO FROM {1}) - 1"),
    OF_DATE("dayofyear", "The day of the year, from 1.", "extract(DOY FROM {1})"),
    OF_DATE("weekofyear", "The ISO week: weeks start on Monday, and the first holds 4 January.",
            "extract(WEEK FROM {1})"),
    OF_TIME("hour", "The hour, from 0 to 23.", "extract(HOUR FROM {1})"),
    OF_TIME("minute", "The minute, from 0 to 59.", "extract(MINUTE FROM {1})"),
    OF_TIME("second", "The whole second, from 0 to 59.", "CAST(extract(SECOND FROM {1}) AS INT)"),
    {"dayname", "date -> string", "The day of the week, in three letters.", "dayname(" A_DATE ")",
     .define = "date_format({1}, 'EEE')"},
    {"monthname", "date -> string", "The month, in three letters.", "monthname(" A_DATE ")",
     .define = "date_format({1}, 'MMM')"},

    {"date_add",
     "date, int -> date | " ADDS_UNITS,
     "A date so many days later. With a unit first, it works as timestampadd.",
     "date_add(" A_DATE ", 7)",
     {"dateadd"},
     .takes = TAKES_UNIT,
     .resolve = resolve_add},
    {"date_sub", "date, int -> date", "A date so many days earlier.", "date_sub(" A_DATE ", 7)",
     .resolve = resolve_add},
    {"add_months", "date, int -> date",
     "A date so many months later, or that month's last day if it is too short.",
     .example = "add_months(" A_DATE ", 1)"},
    {"timestampadd", ADDS_UNITS, "A time so many units later, from YEAR to MICROSECOND.",
     "timestampadd(HOUR, 12, " A_TIME ")", .takes = TAKES_UNIT, .resolve = resolve_add},
    {"datediff",
     "date, date -> int | " COUNTS_UNITS,
     "The days from the second date to the first. With a unit first, it works as timestampdiff.",
     "datediff(" A_DATE ", DATE '2026-01-01')",
     {"date_diff"},
     .takes = TAKES_UNIT,
     .resolve = resolve_difference},
    {"timestampdiff",
     COUNTS_UNITS,
     "The whole units that pass from the first time to the second.",
     "timestampdiff(MONTH, DATE '2026-01-01', " A_DATE ")",
     {"timediff"},
     .takes = TAKES_UNIT,
     .resolve = resolve_difference},
    {"months_between", "timestamp, timestamp, boolean? -> double",
     "The months from the second time to the first, to 8 places unless the third is false.",
     .example = "months_between(" A_DATE ", DATE '2026-01-15')"},
    {"last_day", "date -> date", "The last day of the date's month.",
     .example = "last_day(DATE '2028-02-01')"},
    {"next_day", "date, string -> date", "The first later date that is the named day of the week.",
     .example = "next_day(" A_DATE ", 'Mon')"},
    {"trunc", "date, string -> date",
     "The first day of the date's YEAR, QUARTER, MONTH or WEEK; NULL for any other unit.",
     .example = "trunc(" A_DATE ", 'MONTH')"},
    {"date_trunc", "string, timestamp -> timestamp",
     "The start of the time's unit, from YEAR to MICROSECOND; NULL for any other unit.",
     .example = "date_trunc('HOUR', " A_TIME ")"},

    {"make_date", "int, int, int -> date", "A date from a year, a month and a day.",
     .example = "make_date(2026, 3, 31)"},
    MAKE_TIME("make_timestamp", ", string? -> timestamp",
              "A time from its parts, year to second, in an optional time zone.", "5.5"),
    MAKE_TIME("make_timestamp_ltz", ", string? -> timestamp", "The same as make_timestamp.", "5"),
    MAKE_TIME("make_timestamp_ntz", " -> timestamp_ntz",
              "A time without a zone, from its parts, year to second.", "5"),
    MAKE_TIME("try_make_timestamp", ", string? -> timestamp",
              "As make_timestamp, but NULL when there is no such time.", "61"),
    MAKE_TIME("try_make_timestamp_ltz", ", string? -> timestamp", "The same as try_make_timestamp.",
              "61"),
    MAKE_TIME("try_make_timestamp_ntz", " -> timestamp_ntz",
              "As make_timestamp_ntz, but NULL when there is no such time.", "61"),
    {"make_interval", INTERVAL_PARTS,
     "An interval of years, months, weeks, days, hours, minutes and seconds.",
     "make_interval(0, 1, 0, 15)", .resolve = resolve_make_interval},
    {"try_make_interval", INTERVAL_PARTS, "As make_interval, but NULL on overflow.",
     "try_make_interval(2147483647)", .resolve = resolve_make_interval},
    {"make_dt_interval", "int?, int?, int?, numeric? -> ?",
     "An interval of days, hours, minutes and seconds.", "make_dt_interval(1, 12)",
     .resolve = resolve_make_day_time},
    {"make_ym_interval", "int?, int? -> ?", "An interval of years and months.",
     "make_ym_interval(1, 6)", .resolve = resolve_make_year_month},

    {"unix_date", "date -> int", "Days since 1970 began.", "unix_date(" A_DATE ")",
     .resolve = resolve_uncast},
    SINCE_1970("unix_seconds", "seconds"),
    SINCE_1970("unix_millis", "milliseconds"),
    SINCE_1970("unix_micros", "microseconds"),
    {"date_from_unix_date", "int -> date", "The date so many days after 1970 began.",
     .example = "date_from_unix_date(20543)"},
    {"timestamp_seconds", "numeric -> timestamp", "The time so many seconds after 1970 began.",
     "timestamp_seconds(1774967405)", .resolve = resolve_seconds},
    {"timestamp_millis", "integral -> timestamp", "The time so many milliseconds after 1970 began.",
     .example = "timestamp_millis(1774967405250)"},
    {"timestamp_micros", "integral -> timestamp", "The time so many microseconds after 1970 began.",
     .example = "timestamp_micros(1774967405250000)"},
    {"unix_timestamp", "-> bigint | string, string? -> bigint | datetime, string? -> bigint",
     "Seconds since 1970 for a time, for text read by a pattern, or with no argument, for now.",
     "unix_timestamp('31/03/2026', 'dd/MM/yyyy')", .resolve = resolve_unix_timestamp},
    {"to_unix_timestamp", "string, string? -> bigint | datetime, string? -> bigint",
     "Seconds since 1970 for a time, or for text read by a pattern.",
     "to_unix_timestamp('2026-03-31 14:30:05')", .resolve = resolve_unix_timestamp},
    {"from_unixtime", "bigint, string? -> string",
     "Writes seconds since 1970 as a time, by an optional pattern.", "from_unixtime(1774967405)",
     .resolve = resolve_from_unixtime},

    {"date_format", "timestamp, string -> string", "Writes a date or time by a pattern.",
     .example = "date_format(" A_TIME ", 'EEE d MMM yyyy, HH:mm')"},
    CONVERSION("to_date", "date", "Reads a date, by an optional pattern.",
               "'31/03/2026', 'dd/MM/yyyy'"),
    CONVERSION("try_to_date", "date", "As to_date, but NULL for text that doesn't fit.",
               "'31/02/2026', 'dd/MM/yyyy'"),
    CONVERSION("to_timestamp", "timestamp", "Reads a time, by an optional pattern.",
               "'3/31/2026 2:30 PM', 'M/d/yyyy h:mm a'"),
    CONVERSION("to_timestamp_ltz", "timestamp", "The same as to_timestamp.", "'2026-03-31 14:30'"),
    CONVERSION("to_timestamp_ntz", "timestamp_ntz",
               "Reads a time without a zone, by an optional pattern.", "'2026-03-31 14:30'"),
    CONVERSION("try_to_timestamp", "timestamp",
               "As to_timestamp, but NULL for text that doesn't fit.", "'soon'"),

    {"from_utc_timestamp", "timestamp, string -> timestamp",
     "What the clocks of a time zone show at a time in UTC.",
     .example = "from_utc_timestamp(" A_TIME ", 'Asia/Tokyo')"},
    {"to_utc_timestamp", "timestamp, string -> timestamp",
     "The time in UTC at which the clocks of a time zone show this.",
     .example = "to_utc_timestamp(" A_TIME ", 'Asia/Tokyo')"},
    {"convert_timezone",
     "string, string, timestamp_ntz -> timestamp_ntz | string, timestamp_ntz -> timestamp_ntz",
     "Moves a clock time from one time zone, or else from UTC, to another.",
     .example = "convert_timezone('Europe/Paris', 'America/New_York', '2026-03-31 14:30:05')"},
};

FUNCTION_GROUP(datetime_functions, "Date and time", rows);
