// Functions of numbers.
#include "engine/call.h"

#include <math.h>

static Value square_root(Call *call, const Value *args) {
    (void)call;
    return real_value(sqrt(args[0].real));
}

static const Implementation rows[] = {
    {"sqrt", square_root, NEVER_FAILS},
};

IMPLEMENTATIONS(numeric_implementations, rows);
