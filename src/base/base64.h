// Base64 with the standard alphabet, on one line.
#pragma once

#include "base/buffer.h"

void base64_encode(Buffer *out, Bytes bytes);
// Stops at the first "=". False when anything before it is not in the alphabet.
bool base64_decode(Buffer *out, Bytes text);
