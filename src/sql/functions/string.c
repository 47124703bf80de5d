// Functions of text.
#include "sql/check/checker.h"

static const Function rows[] = {
    {"concat", "string... -> string", "Joins texts; NULL if any is NULL.",
     .example = "concat('a', 'b')"},
};

FUNCTION_GROUP(string_functions, "Text", rows);
