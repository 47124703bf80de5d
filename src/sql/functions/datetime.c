// Functions of dates and times.
#include "sql/check/checker.h"

static const Function rows[] = {
    {"current_date", "-> date", "The date on which the run began.", "current_date()",
     .marks = MARK_CLOCK, .takes = TAKES_NO_PARENTHESES},
};

FUNCTION_GROUP(datetime_functions, "Date and time", rows);
