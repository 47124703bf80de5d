#include "gems/node.h"

Action action_new(Arena *arena, const char *label, cJSON *request) {
    Action action = {label, json_compact(arena, request)};
    cJSON_Delete(request);
    return action;
}

Action action_set(Arena *arena, const char *label, const char *gem, const char *path,
                  cJSON *value) {
    cJSON *request = cJSON_CreateObject();
    json_set_text(request, "command", "set_setting");
    json_set_text(request, "gem", gem);
    json_set_text(request, "path", path);
    json_set(request, "value", value);
    return action_new(arena, label, request);
}

Problem problem_from_error(Arena *arena, const Error *error) {
    Problem problem = {SEVERITY_ERROR, error->code, error->message, error->span};
    const Origin *origin = error->span.origin;
    if (!error->replacement || !origin || !origin->gem || !origin->setting)
        return problem;
    const char *mended = arena_printf(arena, "%.*s%s%s", error->span.start, origin->text,
                                      error->replacement, origin->text + error->span.end);
    problem.fix = action_set(arena, arena_printf(arena, "Use %s", error->replacement), origin->gem,
                             origin->setting, cJSON_CreateString(mended));
    return problem;
}
