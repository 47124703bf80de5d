#include "base/base64.h"

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_encode(Buffer *out, Bytes bytes) {
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t count = MIN(bytes.length - at, 3);
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (i < count ? (uint8_t)bytes.at[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            buffer_add_char(out, i <= count ? alphabet[bits >> (18 - 6 * i) & 63] : '=');
    }
}

bool base64_decode(Buffer *out, Bytes text) {
    uint32_t bits = 0;
    for (size_t at = 0; at < text.length && text.at[at] != '='; at++) {
        const char *digit = memchr(alphabet, text.at[at], sizeof alphabet - 1);
        if (!digit)
            return false;
        bits = bits << 6 | (uint32_t)(digit - alphabet);
        if (at % 4)
            buffer_add_char(out, (char)(bits >> (6 - 2 * (at % 4))));
    }
    return true;
}
