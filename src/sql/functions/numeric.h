// What the resolvers of functions that work on exact numbers share.
#pragma once

#include "sql/function.h"

// Casts the first argument to the DECIMAL that stands for its type; reports an error if none does.
bool cast_to_decimal(Checker *checker, Expr *call);
