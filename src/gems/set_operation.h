// What Union, Intersect, Except and UnionByName share.
#pragma once

#include "gems/build.h"

// Makes the gem's output. It reads the gem's setting "distinct".
void build_set_operation(Settings settings, QueryKind kind, QueryList operands);
// The inputs as operands, after checking that their columns line up.
QueryList operands_by_position(Settings settings);
const char *summarize_set_operation(Arena *arena, Settings settings);
