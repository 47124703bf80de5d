// The formats of to_char and to_number, such as 'S$9,999.00'.
#pragma once

#include "base/buffer.h"

typedef enum { SIGN_NONE, SIGN_ALWAYS, SIGN_MINUS, SIGN_BRACKETS } SignStyle; // S, MI and PR

typedef struct {
    SignStyle before, after;
    bool has_dollar, has_point;
    Bytes whole; // the 0s, 9s and group marks before the point, as written
    int whole_digits, scale;
} NumberFormat;

#define NUMBER_FORMAT_MESSAGE                                                                      \
    "'%s' is not a number format. Use 0 or 9 for each digit, with optional commas and a point, $ " \
    "in front, and S or MI at either end or PR last."

bool number_format_parse(Bytes text, NumberFormat *format);
