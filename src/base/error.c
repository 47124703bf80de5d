#include "base/error.h"

bool vfail(Error *error, const char *code, Span span, const char *format, va_list args) {
    error->is_settled = failed(error);
    if (!failed(error)) {
        error->code = code;
        error->span = span;
        error->message = arena_vprintf(error->arena, format, args);
    }
    return false;
}

bool fail(Error *error, const char *code, Span span, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vfail(error, code, span, format, args);
    va_end(args);
    return false;
}

void error_suggest(Error *error, const char *name, const char *replacement) {
    if (!name || error->is_settled)
        return;
    error->message = arena_printf(error->arena, "%s Did you mean %s?", error->message, name);
    error->replacement = replacement;
}
