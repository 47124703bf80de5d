// Which types convert to which, and what they widen to, in ANSI mode.
#pragma once

#include "sql/type.h"

// The narrowest type that can stand for both, or NULL.
const Type *common_type(Arena *arena, const Type *a, const Type *b);
// The decimal that holds every value of an integer type; a decimal stays as it is.
const Type *decimal_for(Arena *arena, const Type *exact);
// A computed precision and scale cut to 38 digits: the scale gives way, but not below 6.
const Type *decimal_adjusted(Arena *arena, int precision, int scale);

// Whether CAST accepts the pair.
bool can_cast(const Type *from, const Type *to);
// Whether a function that wants `to` accepts `from` and casts it unasked.
bool can_cast_implicitly(const Type *from, const Type *to);
// Whether every value of `from` is also a value of `to`.
bool is_lossless(const Type *from, const Type *to);
