// What the resolvers of collections, dates and JSON ask of their arguments.
#pragma once

#include "sql/check/checker.h"

// The text of an argument that decides the result's type. Reports an error and returns NULL
// unless it is a plain string.
const char *literal_argument(Checker *checker, const Expr *call, int index);
// The type that a collection's items and a value are compared in, or NULL after an error.
// This is stricter than an operator: text never converts, and decimals only with `widens_decimals`.
const Type *item_match(Checker *checker, const Expr *call, const Type *item, const Type *other,
                       bool widens_decimals);
// The name that a struct's field takes from this argument, or NULL when it has none.
const char *own_name(const Expr *arg);
void cast_argument_to(Checker *checker, Expr *call, int index, const Type *type);
// For the parameters that the warehouse doesn't cast to: reports an error unless the argument was
// written as NULL or with a type from `lowest` to `highest`.
bool require_written_as(Checker *checker, const Expr *call, int index, TypeKind lowest,
                        TypeKind highest);
// Keeps the signature's result, and requires that no array or map is a bare NULL.
Resolver resolve_collections;
// Reports an error when the argument is a bare NULL, which has no items to speak of.
bool require_typed(Checker *checker, const Expr *call, int index);
