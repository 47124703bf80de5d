#include "sql/number_format.h"

#include "base/text.h"

static bool take(Bytes *text, const char *word) {
    size_t length = strlen(word);
    if (text->length < length || !bytes_spell((Bytes){text->at, length}, word))
        return false;
    text->at += length, text->length -= length;
    return true;
}

static SignStyle take_sign(Bytes *text) {
    return take(text, "s") ? SIGN_ALWAYS : take(text, "mi") ? SIGN_MINUS : SIGN_NONE;
}

static int take_digits(Bytes *text) {
    int count = 0;
    while (take(text, "0") || take(text, "9"))
        count++;
    return count;
}

// format = [S | MI] ["$"] [digits {("," | G) digits}] [("." | D) [digits]] [S | MI | PR]
bool number_format_parse(Bytes text, NumberFormat *format) {
    *format = (NumberFormat){.before = take_sign(&text)};
    format->has_dollar = take(&text, "$");
    const char *start = text.at;
    format->whole_digits = take_digits(&text);
    while (format->whole_digits && (take(&text, ",") || take(&text, "g"))) {
        int group = take_digits(&text);
        if (!group)
            return false;
        format->whole_digits += group;
    }
    format->whole = (Bytes){start, (size_t)(text.at - start)};
    format->has_point = take(&text, ".") || take(&text, "d");
    format->scale = take_digits(&text);
    format->after = take(&text, "pr") ? SIGN_BRACKETS : take_sign(&text);
    return !text.length && format->whole_digits + format->scale &&
           (!format->before || format->before != format->after);
}
