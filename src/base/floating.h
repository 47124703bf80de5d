// Floating-point numbers as text, the way the JVM reads and writes them.
// `single` asks for 32-bit precision.
#pragma once

#include "base/buffer.h"

// "1.0", "0.001", "1.0E7", "NaN", "-Infinity": the fewest digits that read back the same.
void floating_format(Buffer *out, double number, bool single);
bool floating_parse(Bytes text, bool single, double *number);
