// What the commands that change nothing need of the importer.
#pragma once

#include "compile/compile.h"

// The type and the summary of the first gem for a SQL step; false when the text is not one.
bool step_describe(Arena *arena, Pipeline *pipeline, const char *text, const char **type,
                   const char **summary);
// The query inside a gem's CTE, after any others that the gem needs; NULL while it has none.
const char *gem_code(Arena *arena, Gem *gem, const char **name);
