// Looking at a gem's rows: what they say about its settings, and a summary of each column.
#pragma once

#include "run/evaluate.h"

// Match counts and the like, and a warning for each assertion at which a run would stop.
ProblemList probe_gem(Evaluation *evaluation, Gem *gem);

enum { PROFILE_VALUES, PROFILE_DISTINCT, PROFILE_MIN, PROFILE_MAX, PROFILE_SUM };

// One row, with those columns. A figure that doesn't suit the column's type is NULL.
Table *profile_column(Evaluation *evaluation, Table *table, int column);
