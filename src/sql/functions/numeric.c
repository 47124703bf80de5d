// Functions of numbers.
#include "sql/check/checker.h"

static const Function rows[] = {
    {"sqrt", "double -> double", "The square root.", .example = "sqrt(16)"},
};

FUNCTION_GROUP(numeric_functions, "Numeric", rows);
