// A regular expression in Java's syntax in, one of the same meaning for PCRE2 out.
#pragma once

#include "base/buffer.h"

typedef struct {
    Bytes pattern;       // needs PCRE2_UTF and PCRE2_ALT_EXTENDED_CLASS
    const char *problem; // NULL when all is well
    bool is_declined;    // the problem is ours: Java may well accept the pattern
} RegexTranslation;

RegexTranslation regex_translate(Arena *arena, Bytes java);
