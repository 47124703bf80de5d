#include "project/parameters.h"

#include "base/text.h"
#include "project/tables.h"
#include "sql/parse.h"

#define INVALID_PARAMETER "INVALID_PARAMETER"

static size_t word_length(const char *text) {
    size_t length = 0;
    while (is_letter(text[length]) || text[length] == '_' || (length && is_digit(text[length])))
        length++;
    return length;
}

bool is_plain_word(const char *name) {
    return *name && !name[word_length(name)];
}

static const cJSON *member_named(const cJSON *object, const char *name) {
    for (const cJSON *member = cJSON_IsObject(object) ? object->child : NULL; member;
         member = member->next)
        if (same_name(member->string, name))
            return member;
    return NULL;
}

static const cJSON *entry_named(const cJSON *list, const char *name) {
    const cJSON *entry;
    cJSON_ArrayForEach(entry, list)
        if (same_name(json_text(entry, "name"), name))
            return entry;
    return NULL;
}

static const char *set_name(const Project *project, ParameterChoice choice) {
    return choice.set ? choice.set : json_text(project_settings(project), "set");
}

static const Parameter *read_parameter(Arena *arena, const cJSON *declared, const cJSON *set,
                                       ParameterChoice choice, Error *error) {
    const char *name = json_text(declared, "name");
    // An exported script has variables of these names for itself.
    if (!is_plain_word(name) || same_name(name, "run_id") || same_name(name, "guard"))
        fail(error, INVALID_PARAMETER, NO_SPAN,
             "“%s” can't name a parameter. Use letters, digits and _, and not run_id or guard.",
             name);
    Error unreadable = {.arena = arena};
    Parameter parameter = {
        name, parse_type(arena, origin_of(arena, json_text(declared, "type")), &unreadable),
        NULL_VALUE};
    TypeKind kind = parameter.type->kind;
    if (failed(&unreadable) || kind == TYPE_NULL || kind >= TYPE_CALENDAR_INTERVAL)
        fail(error, INVALID_PARAMETER, NO_SPAN,
             "The parameter %s needs a plain type, such as STRING, INT, DECIMAL(18,2) or DATE.",
             name);
    const cJSON *value = member_named(choice.values, name);
    value = value ? value : member_named(json_get(set, "values"), name);
    value = value ? value : json_get(declared, "value");
    if (!value || cJSON_IsNull(value) || failed(error))
        return CLONE(arena, &parameter);
    // A number in JSON could have lost digits already.
    if (!cJSON_IsString(value))
        fail(error, INVALID_PARAMETER, NO_SPAN,
             "The value of the parameter %s must be given as text, in quotes.", name);
    else if (value_parse(parameter.type, bytes_of(value->valuestring), &parameter.value) != READ_OK)
        fail(error, INVALID_PARAMETER, NO_SPAN,
             "The parameter %s is %s, and “%s” can't be read as that.", name,
             type_sql(arena, parameter.type), text_excerpt(arena, bytes_of(value->valuestring)));
    return CLONE(arena, &parameter);
}

ParameterList parameters_resolve(Arena *arena, const Project *project, const char *pipeline,
                                 ParameterChoice choice, Error *error) {
    const cJSON *settings = project_settings(project),
                *set = entry_named(json_get(settings, "sets"), set_name(project, choice));
    const cJSON *own =
        pipeline ? json_get(project_get(project, "pipeline", pipeline), "parameters") : NULL;
    const cJSON *lists[] = {json_get(settings, "parameters"), own}, *declared;
    ParameterList parameters = {0};
    for (int i = 0; i < COUNT(lists); i++) {
        cJSON_ArrayForEach(declared, lists[i]) {
            const char *name = json_text(declared, "name");
            if (entry_named(lists[i], name) != declared)
                fail(error, INVALID_PARAMETER, NO_SPAN, "Two parameters are called %s.", name);
            if (i || !entry_named(own, name))
                PUSH(arena, parameters, read_parameter(arena, declared, set, choice, error));
        }
    }
    return parameters;
}

bool parameter_choice_check(const Project *project, ParameterChoice choice, Error *error) {
    Arena *arena = error->arena;
    const cJSON *entry, *settings = project_settings(project), *sets = json_get(settings, "sets");
    NameList names = {0};
    cJSON_ArrayForEach(entry, sets)
        PUSH(arena, names, json_text(entry, "name"));
    const char *set = set_name(project, choice);
    if (*set && name_index(names, set) < 0)
        return fail(error, INVALID_PARAMETER, NO_SPAN,
                    "There is no parameter set %s. The project has: %s.", set,
                    names.count ? names_join(arena, names, ", ") : "none");
    RecordList holders = project_list(arena, project, "pipeline");
    PUSH(arena, holders, (Record){.json = settings});
    cJSON_ArrayForEach(entry, choice.values) {
        bool is_declared = false;
        EACH(holder, holders)
            is_declared |= entry_named(json_get(holder->json, "parameters"), entry->string) != NULL;
        if (!is_declared)
            return fail(error, INVALID_PARAMETER, NO_SPAN, "There is no parameter %s.",
                        entry->string);
    }
    return true;
}

const char *parameters_fill(Arena *arena, const char *text, ParameterList parameters,
                            Error *error) {
    Buffer out = {.arena = arena};
    for (const char *at = text; *at; at++) {
        size_t length = *at == '{' ? word_length(at + 1) : 0;
        if (!length || at[length + 1] != '}') {
            buffer_add_char(&out, *at);
            continue;
        }
        const char *name = arena_strndup(arena, at + 1, length);
        const Parameter *found = NULL;
        EACH(parameter, parameters)
            found = same_name((*parameter)->name, name) ? *parameter : found;
        if (found && !found->value.is_null)
            value_format(&out, found->type, found->value);
        else
            fail(error, INVALID_PARAMETER, NO_SPAN, "%s uses the parameter %s, which %s.", text,
                 name, found ? "has no value" : "doesn't exist");
        at += length + 1;
    }
    return buffer_text(&out);
}

FunctionList functions_declared(Arena *arena, const Project *project, Error *error) {
    FunctionList functions = {0};
    const cJSON *declared, *all = json_get(project_settings(project), "functions");
    cJSON_ArrayForEach(declared, all) {
        const char *name = json_text(declared, "name");
        Error unreadable = {.arena = arena};
        DeclaredFunction function = {.path =
                                         parse_path(arena, origin_of(arena, name), &unreadable)};
        function.parameters = schema_parse(arena, json_text(declared, "parameters"), &unreadable);
        function.result =
            parse_type(arena, origin_of(arena, json_text(declared, "returns")), &unreadable);
        if (failed(&unreadable))
            fail(error, "INVALID_FUNCTION", NO_SPAN,
                 "The function “%s” is not declared properly. %s", name, unreadable.message);
        else
            PUSH(arena, functions, CLONE(arena, &function));
    }
    return functions;
}
