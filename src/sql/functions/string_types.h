// What the resolvers of text functions share.
#pragma once

#include "sql/function.h"

// For the few functions that, unlike the rest, won't cast their arguments to STRING unasked.
Resolver resolve_text_only;
