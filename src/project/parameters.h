// Typed values that expressions use as :name, and table locations as {name}.
// A pipeline's parameter hides the project's of the same name. A parameter's value is, in rising
// order: its own default, the one in the chosen set, and one given for a single run or export.
#pragma once

#include "project/project.h"
#include "sql/check.h"

typedef LIST(const Parameter *) ParameterList;
typedef LIST(const DeclaredFunction *) FunctionList;

typedef struct {
    const char *set;     // NULL for the project's active set; empty for the defaults
    const cJSON *values; // name → text; may be NULL
} ParameterChoice;

// `pipeline` may be NULL, for the project's own.
ParameterList parameters_resolve(Arena *arena, const Project *project, const char *pipeline,
                                 ParameterChoice choice, Error *error);
// Whether the set exists, and each single value is for a parameter that does.
bool parameter_choice_check(const Project *project, ParameterChoice choice, Error *error);
// The text with each {name} replaced by that parameter's value.
const char *parameters_fill(Arena *arena, const char *text, ParameterList parameters, Error *error);
// Letters, digits and underscores, not starting with a digit.
bool is_plain_word(const char *name);

// The functions that only the warehouse has, as the project declares them.
FunctionList functions_declared(Arena *arena, const Project *project, Error *error);
