// Functions of dates and times.
#include "base/calendar.h"
#include "engine/call.h"

static Value current_date(Call *call, const Value *args) {
    (void)args;
    return integer_value(floor_divide(call->surroundings->now, MICROS_PER_DAY));
}

static const Implementation rows[] = {
    {"current_date", current_date, NEVER_FAILS},
};

IMPLEMENTATIONS(datetime_implementations, rows);
