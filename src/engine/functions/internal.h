// Implementations that the lowering uses directly, because SQL has no function name for them.
#pragma once

#include "engine/call.h"

// A struct's field, or that field of each struct in an array.
extern const Implementation field_implementation;
// The aggregate behind a scalar subquery: the one value, and an error if there are more.
extern const Implementation only_row_implementation;
// The aggregate behind LATERAL: an array with a struct of the arguments for each row.
extern const Implementation gather_rows_implementation;
// The window behind lag … IGNORE NULLS: of the values that are not NULL, the nth from the end.
extern const Implementation nth_last_implementation;

// The value with every -0.0 in it made 0.0, so that equal values are held alike.
extern const Implementation normal_implementation;
// SQLite's own min and max, for frames that SQLite can't find.
extern const Implementation smallest_implementation, largest_implementation;

const Implementation *cast_implementation(const Expr *cast);
// Whether every value is held in the same cell before the cast and after it.
bool cast_changes_nothing(const Type *from, const Type *to);
