// What the functions of dates and times share with each other, and with those of JSON.
#pragma once

#include "base/date_pattern.h"
#include "engine/call.h"

// The number as a value of the call's type. Fails the call when it doesn't fit.
Value checked_moment(Call *call, Int128 number);
// NULL after failing the call. A bad pattern stops even a try_ function.
const DatePattern *call_date_pattern(Call *call, Arena *arena, Bytes text, bool for_reading);
// Reads a date or time of that type. NULL when the text doesn't fit; the call fails only when the
// preview can't tell.
Value read_by_pattern(Call *call, const DatePattern *pattern, const Type *type, Bytes text);
