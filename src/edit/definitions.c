// Edits to what a project defines for its gems to use: parameters, functions and macros.
#include "edit/edit.h"
#include "gems/macro.h"

static void store_list(Edit *edit, const char *key, const char *member) {
    const cJSON *list = json_get(edit->params, member);
    json_set(project_change(edit->project, key), member,
             list->child ? cJSON_Duplicate(list, true) : NULL);
}

static void check_set(Edit *edit, const char *set) {
    RecordList pipelines = project_list(edit->arena, edit->project, "pipeline");
    parameters_resolve(edit->arena, edit->project, NULL, (ParameterChoice){set}, edit->error);
    EACH(pipeline, pipelines)
        parameters_resolve(edit->arena, edit->project, pipeline->id, (ParameterChoice){set},
                           edit->error);
}

// Every set must suit every pipeline, so that switching sets never breaks one.
static void check_sets(Edit *edit) {
    cJSON *settings = project_change(edit->project, PROJECT_KEY);
    const cJSON *set, *sets = json_get(settings, "sets");
    NameList names = {0};
    check_set(edit, "");
    cJSON_ArrayForEach(set, sets) {
        const char *name = json_text(set, "name");
        if (!*name || name_index(names, name) >= 0)
            fail(edit->error, INVALID_EDIT, NO_SPAN, "Each parameter set needs a name of its own.");
        PUSH(edit->arena, names, name);
        check_set(edit, name);
    }
    if (name_index(names, json_text(settings, "set")) < 0)
        json_set(settings, "set", NULL);
}

void edit_set_parameters(Edit *edit) {
    const char *name = json_optional_text(edit->params, "pipeline");
    const char *pipeline =
        name ? pipeline_find(edit->arena, edit->project, name, edit->error) : NULL;
    if (failed(edit->error))
        return;
    if (json_get(edit->params, "parameters"))
        store_list(edit, pipeline ? record_key(edit->arena, "pipeline", pipeline) : PROJECT_KEY,
                   "parameters");
    if (json_get(edit->params, "sets"))
        store_list(edit, PROJECT_KEY, "sets");
    check_sets(edit);
    edit->label = "Change parameters";
}

void edit_choose_set(Edit *edit) {
    if (parameter_choice_check(edit->project, (ParameterChoice){json_text(edit->params, "set")},
                               edit->error))
        json_set_text(project_change(edit->project, PROJECT_KEY), "set",
                      json_optional_text(edit->params, "set"));
    edit->label = "Choose parameter set";
}

void edit_set_functions(Edit *edit) {
    store_list(edit, PROJECT_KEY, "functions");
    functions_declared(edit->arena, edit->project, edit->error);
    edit->label = "Declare functions";
}

void edit_set_macro(Edit *edit) {
    const char *id = json_optional_text(edit->params, "macro"),
               *name = edit_name(edit, "name", "A macro's name");
    if (id && !project_get(edit->project, "macro", id))
        fail(edit->error, INVALID_EDIT, NO_SPAN, "There is no macro with the id %s.", id);
    RecordList macros = project_list(edit->arena, edit->project, "macro");
    EACH(other, macros)
        if (name && !(id && same_text(other->id, id)) &&
            same_name(json_text(other->json, "name"), name))
            fail(edit->error, INVALID_EDIT, NO_SPAN, "Another macro is already called %s.", name);
    if (failed(edit->error) || !macro_check(edit->params, edit->error))
        return;
    cJSON *record = cJSON_CreateObject();
    json_set_text(record, "name", name);
    json_set_text(record, "help", json_text(edit->params, "help"));
    json_set_text(record, "sql", json_text(edit->params, "sql"));
    json_set(record, "settings", cJSON_Duplicate(json_get(edit->params, "settings"), true));
    edit->made = id ? id : project_new_id(edit->arena, edit->project);
    project_put(edit->project, record_key(edit->arena, "macro", edit->made), record);
    edit->label = id ? "Change macro" : "Add macro";
}

void edit_remove_macro(Edit *edit) {
    remove_unused(edit, "macro");
    edit->label = "Delete macro";
}
