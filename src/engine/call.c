#include "engine/call.h"

#include "base/text.h"
#include "sql/print.h"

enum { LARGEST_VALUE_MB = 256 };

// Each is defined in functions/.
extern const ImplementationGroup operator_implementations, arithmetic_implementations,
    conditional_implementations, aggregate_implementations, window_implementations,
    numeric_implementations, string_implementations, regex_implementations, hash_implementations,
    datetime_implementations, array_implementations, map_implementations, json_implementations,
    generator_implementations;
extern const ImplementationGroup array_lambda_implementations;
extern const ImplementationGroup datetime_convert_implementations;
extern const ImplementationGroup json_convert_implementations;

const Implementation *implementation_find(const char *name) {
    static const ImplementationGroup *const groups[] = {
        &json_convert_implementations,
        &datetime_convert_implementations,
        &array_lambda_implementations,
        &operator_implementations,  &arithmetic_implementations, &conditional_implementations,
        &aggregate_implementations, &window_implementations,     &numeric_implementations,
        &string_implementations,    &regex_implementations,      &hash_implementations,
        &datetime_implementations,  &array_implementations,      &map_implementations,
        &json_implementations,      &generator_implementations,
    };
    for (int i = 0; i < COUNT(groups); i++)
        for (int j = 0; j < groups[i]->count; j++)
            if (same_text(groups[i]->rows[j].name, name))
                return &groups[i]->rows[j];
    return NULL;
}

Value call_fail(Call *call, const char *code, const char *format, ...) {
    call->failed = true;
    bool is_ours = same_text(code, UNSUPPORTED) || same_text(code, LIMIT_EXCEEDED) ||
                   same_text(code, CANCELLED);
    if (is_ours || !(call->implementation->traits & NULL_ON_FAILURE)) {
        va_list args;
        va_start(args, format);
        vfail(call->error, code, call->expr->span, format, args);
        va_end(args);
    }
    return NULL_VALUE;
}

const char *call_show(Call *call, const Type *type, Value value) {
    Buffer out = {.arena = call->arena};
    if (type->kind == TYPE_STRING && !value.is_null)
        return arena_printf(call->arena, "'%s'", text_excerpt(call->arena, value.bytes));
    if (is_numeric(type) || is_nested(type))
        value_format(&out, type, value);
    else
        print_literal(&out, type, value);
    return text_excerpt(call->arena, buffer_bytes(&out));
}

bool call_cancelled(Call *call) {
    if (!call->surroundings->should_stop || !call->surroundings->should_stop())
        return false;
    call_fail(call, CANCELLED, "Cancelled.");
    return true;
}

bool call_has_room(Call *call, uint64_t bytes) {
    if (bytes <= (uint64_t)LARGEST_VALUE_MB << 20)
        return true;
    call_fail(call, LIMIT_EXCEEDED, "One value may take at most %d MB in the preview.",
              LARGEST_VALUE_MB);
    return false;
}
