// Adding, removing, moving, renaming and phasing gems.
#include "edit/edit.h"
#include "project/files.h"

enum { LARGEST_PHASE = 1000000 };

Gem *edit_gem(Edit *edit, const char *param) {
    return compilation_gem(edit->graph, json_text(edit->params, param), edit->error);
}

cJSON *edit_gem_record(Edit *edit, const char *id) {
    cJSON *record = project_change(edit->project, record_key(edit->arena, "gem", id));
    if (!record)
        fail(edit->error, "GEM_NOT_FOUND", NO_SPAN, "There is no gem with the id %s.", id);
    return record;
}

// The labels of the pipeline's gems, other than `gem`'s.
static NameList other_labels(const Edit *edit, const char *pipeline, const char *gem) {
    RecordList gems = pipeline_gems(edit->arena, edit->project, pipeline);
    NameList labels = {0};
    EACH(other, gems)
        if (!gem || !same_text(other->id, gem))
            PUSH(edit->arena, labels, json_text(other->json, "label"));
    return labels;
}

static const char *free_label(Arena *arena, NameList taken, const char *wanted) {
    const char *label = wanted;
    for (int number = 2; name_index(taken, label) >= 0; number++)
        label = arena_printf(arena, "%s %d", wanted, number);
    return label;
}

const char *label_for_table(Edit *edit, const char *pipeline, const char *gem, const char *table) {
    NameList path =
        table_path(edit->arena, edit->project, project_get(edit->project, "table", table));
    NameList taken = other_labels(edit, pipeline, gem);
    const char *name = path.at[2];
    return free_label(
        edit->arena, taken,
        name_index(taken, name) < 0 ? name : arena_printf(edit->arena, "%s %s", path.at[1], name));
}

static const char *chosen_label(Edit *edit, const char *pipeline, const char *gem) {
    const char *label = edit_name(edit, "label", "A label");
    if (label && name_index(other_labels(edit, pipeline, gem), label) >= 0)
        fail(edit->error, INVALID_EDIT, NO_SPAN, "Another gem is already called %s.", label);
    return label;
}

static void put_position(Edit *edit, const char *gem, const cJSON *from, Point otherwise) {
    cJSON *position = cJSON_CreateObject();
    json_set_number(position, "x", json_integer(from, "x", otherwise.x));
    json_set_number(position, "y", json_integer(from, "y", otherwise.y));
    project_put(edit->project, record_key(edit->arena, "position", gem), position);
}

// The wire from `after`, as its new neighbour stores it; or NULL.
static const char *wire_from(Edit *edit, const Pipeline *pipeline, const Gem *after) {
    const char *output = json_optional_text(edit->params, "output");
    int index = output ? name_index(after->outputs, output) : 0;
    if (after->pipeline != pipeline || index < 0) {
        fail(edit->error, INVALID_EDIT, NO_SPAN, "%s has no such output in this pipeline.",
             after->build.label);
        return NULL;
    }
    return arena_printf(edit->arena, "%s.%s", after->build.id, after->outputs.at[index]);
}

const char *add_gem(Edit *edit, const GemType *type, const char *table) {
    Arena *arena = edit->arena;
    const Pipeline *pipeline =
        compilation_pipeline(edit->graph, json_text(edit->params, "pipeline"), edit->error);
    const Gem *after = json_optional_text(edit->params, "after") ? edit_gem(edit, "after") : NULL;
    if (pipeline && pipeline->gems.count >= MOST_GEMS)
        fail(edit->error, LIMIT_EXCEEDED, NO_SPAN, "A pipeline may have at most %d gems.",
             MOST_GEMS);
    if (!pipeline || failed(edit->error))
        return NULL;
    if (after && !type->most_inputs)
        after = NULL;
    const char *wire = after ? wire_from(edit, pipeline, after) : NULL;
    const char *macro = json_optional_text(
        project_get(edit->project, "macro", json_text(edit->params, "macro")), "name");
    const char *label = json_get(edit->params, "label") ? chosen_label(edit, pipeline->id, NULL)
                        : table ? label_for_table(edit, pipeline->id, NULL, table)
                                : free_label(arena, other_labels(edit, pipeline->id, NULL),
                                             macro ? macro : type->name);
    cJSON *settings = cJSON_CreateObject();
    json_set_text(settings, "table", table);
    if (type->specialize) {
        json_set_text(settings, "macro", json_optional_text(edit->params, "macro"));
        type = type->specialize(arena, edit->project, settings);
    }
    cJSON *record = cJSON_CreateObject();
    json_set_text(record, "pipeline", pipeline->id);
    json_set_text(record, "type", type->name);
    json_set_text(record, "label", label);
    // Taking its input's phase means that a new leaf never reorders the job.
    json_set_number(record, "phase", after ? effective_phase(after) : 0);
    cJSON *inputs = json_set(record, "inputs", cJSON_CreateObject());
    for (int i = 0; i < MAX(type->fewest_inputs, MIN(type->most_inputs, 1)); i++)
        json_set(inputs, gem_input_name(arena, type, i),
                 wire && !i ? cJSON_CreateString(wire) : cJSON_CreateNull());
    json_set(record, "settings", settings);
    const char *id = project_new_id(arena, edit->project);
    put_position(edit, id, edit->params, free_position(pipeline, after));
    project_put(edit->project, record_key(arena, "gem", id), record);
    return id;
}

void edit_add_gem(Edit *edit) {
    const char *name = json_text(edit->params, "type"),
               *table = json_optional_text(edit->params, "table");
    const GemType *type = gem_type_find(name);
    if (!type) {
        fail(edit->error, INVALID_EDIT, NO_SPAN, "There is no gem called %s.", name);
    } else if (table && (!setting_declared(type->settings, "table") ||
                         !project_get(edit->project, "table", table))) {
        fail(edit->error, INVALID_EDIT, NO_SPAN, "A %s gem can't be given the table %s.",
             type->name, table);
    } else {
        edit->label = arena_printf(edit->arena, "Add %s", type->name);
        edit->made = add_gem(edit, type, table);
    }
}

void hold_phases(Edit *edit) {
    Compilation *now = compilation_new(edit->project, (ParameterChoice){0});
    EACH(entry, now->gems.entries) {
        const Gem *gem = entry->value, *before = map_get(&edit->graph->gems, entry->key.at);
        if (before && !gem->consumers.count && before->consumers.count)
            json_set_number(edit_gem_record(edit, gem->build.id), "phase", effective_phase(before));
    }
    compilation_free(now);
}

void edit_remove(Edit *edit) {
    Arena *arena = edit->arena;
    NameList ids = json_names(arena, json_get(edit->params, "gems"));
    const cJSON *wire, *wires = json_get(edit->params, "wires");
    cJSON_ArrayForEach(wire, wires) {
        cJSON *inputs = json_get(edit_gem_record(edit, json_text(wire, "to")), "inputs");
        if (json_get(inputs, json_text(wire, "input")))
            json_set(inputs, json_text(wire, "input"), cJSON_CreateNull());
    }
    EACH(id, ids) {
        const Gem *gem = compilation_gem(edit->graph, *id, edit->error);
        if (gem)
            move_outputs(edit, gem, (NameList){0});
    }
    EACH(id, ids) {
        project_put(edit->project, record_key(arena, "gem", *id), NULL);
        project_put(edit->project, record_key(arena, "position", *id), NULL);
    }
    hold_phases(edit);
    edit->label = ids.count > 1 ? "Delete gems" : ids.count ? "Delete gem" : "Delete wire";
}

void edit_move_gems(Edit *edit) {
    const cJSON *move, *moves = json_get(edit->params, "moves");
    cJSON_ArrayForEach(move, moves) {
        const char *id = json_text(move, "gem");
        if (compilation_gem(edit->graph, id, edit->error))
            put_position(edit, id, move, gem_position(edit->project, id));
    }
    edit->label = "Move";
}

void edit_rename_gem(Edit *edit) {
    const Gem *gem = edit_gem(edit, "gem");
    const char *label = gem ? chosen_label(edit, gem->pipeline->id, gem->build.id) : NULL;
    if (label)
        json_set_text(edit_gem_record(edit, gem->build.id), "label", label);
    edit->label = "Rename gem";
}

void edit_set_phase(Edit *edit) {
    NameList ids = json_names(edit->arena, json_get(edit->params, "gems"));
    int phase = json_integer(edit->params, "phase", 0);
    if (phase != json_get(edit->params, "phase")->valuedouble || phase < -LARGEST_PHASE ||
        phase > LARGEST_PHASE)
        fail(edit->error, INVALID_EDIT, NO_SPAN,
             "A phase is a whole number, within a million of zero.");
    EACH(id, ids) {
        cJSON *record = edit_gem_record(edit, *id);
        if (record)
            json_set_number(record, "phase", phase);
    }
    edit->label = "Change phase";
}
