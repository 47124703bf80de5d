// Functions of arrays.
#include "sql/check/checker.h"

static const Function rows[] = {
    {"array", "T... -> array<T>", "An array of the arguments.", .example = "array(1, 2)"},
    {"transform", "array<T>, (T) => U -> array<U> | array<T>, (T, int) => U -> array<U>",
     "Applies a lambda to each item.", .example = "transform(array(1, 2), x -> x * 10)"},
};

FUNCTION_GROUP(array_functions, "Array", rows);
