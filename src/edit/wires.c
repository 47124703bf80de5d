// Wires, and the ports that they join.
#include "edit/edit.h"
#include "sql/quote.h"

#include <limits.h>
#include <stdlib.h>

static int input_index(const Gem *gem, const char *port) {
    for (int i = 0; i < gem->build.inputs.count; i++)
        if (port ? same_text(gem->build.inputs.at[i].port, port) : !gem->feeds.at[i].gem)
            return i;
    return -1;
}

bool find_legal_wire(Compilation *graph, const cJSON *params, Wire *wire, Error *error) {
    Gem *from = compilation_gem(graph, json_text(params, "from"), error);
    Gem *to = compilation_gem(graph, json_text(params, "to"), error);
    if (!from || !to)
        return false;
    const char *output = json_optional_text(params, "output"),
               *input = json_optional_text(params, "input");
    *wire =
        (Wire){from, to, output ? name_index(from->outputs, output) : 0, input_index(to, input)};
    if (from->pipeline != to->pipeline)
        return fail(
            error, INVALID_EDIT, NO_SPAN,
            "A wire can't cross pipelines. Write a table in one, and read it in the other.");
    if (wire->output < 0)
        return fail(error, INVALID_EDIT, NO_SPAN, "%s has no output %s.", from->build.label,
                    output);
    if (wire->input < 0)
        return fail(error, INVALID_EDIT, NO_SPAN, "%s has no %s.", to->build.label,
                    input ? arena_printf(error->arena, "input %s", input) : "free input");
    if (gems_downstream(error->arena, to)[from->index])
        return fail(error, "CYCLE", NO_SPAN, "That wire would make a loop through %s.",
                    to->build.label);
    return true;
}

static bool is_fed(const Gem *gem) {
    EACH(feed, gem->feeds)
        if (feed->gem)
            return true;
    return false;
}

void edit_connect(Edit *edit) {
    Wire wire;
    if (!find_legal_wire(edit->graph, edit->params, &wire, edit->error))
        return;
    const Gem *from = wire.from, *to = wire.to;
    const char *port = arena_strdup(edit->arena, to->build.inputs.at[wire.input].port);
    cJSON *record = edit_gem_record(edit, to->build.id);
    json_set_text(
        json_get(record, "inputs"), port,
        arena_printf(edit->arena, "%s.%s", from->build.id, from->outputs.at[wire.output]));
    // A gem dropped loose and then wired is as new as one added after its input, unless it was
    // given a phase meanwhile.
    if (!is_fed(to) && !to->consumers.count && to->phase == 0)
        json_set_number(record, "phase", effective_phase(from));
    hold_phases(edit);
    edit->label = "Connect";
}

void move_outputs(Edit *edit, const Gem *gem, NameList names) {
    EACH(consumer, gem->consumers) {
        cJSON *ports = json_get(edit_gem_record(edit, (*consumer)->build.id), "inputs"),
              *port = ports ? ports->child : NULL;
        for (int i = 0; i < (*consumer)->feeds.count && port; i++, port = port->next) {
            Feed feed = (*consumer)->feeds.at[i];
            if (feed.gem != gem)
                continue;
            const char *name = feed.output < names.count ? names.at[feed.output] : NULL;
            port = json_set(
                ports, arena_strdup(edit->arena, port->string),
                name ? cJSON_CreateString(arena_printf(edit->arena, "%s.%s", gem->build.id, name))
                     : cJSON_CreateNull());
        }
    }
}

bool can_add_input(const Gem *gem) {
    return gem->feeds.count < gem->build.type->most_inputs;
}

bool can_remove_input(const Gem *gem) {
    return gem->build.type->most_inputs > 1 && gem->feeds.count > gem->build.type->fewest_inputs;
}

void edit_add_input(Edit *edit) {
    const Gem *gem = edit_gem(edit, "gem");
    if (!gem)
        return;
    if (!can_add_input(gem))
        fail(edit->error, INVALID_EDIT, NO_SPAN, "%s takes no more inputs.", gem->build.label);
    const GemType *type = gem->build.type;
    // A new port goes last, and ports are in the order of their names.
    const char *last = gem->feeds.count ? gem->build.inputs.at[gem->feeds.count - 1].port : "";
    long number = strtol(last + strcspn(last, "0123456789"), NULL, 10);
    if (number < 0 || number >= INT_MAX ||
        input_index(gem, gem_input_name(edit->arena, type, (int)number)) >= 0)
        fail(edit->error, INVALID_EDIT, NO_SPAN, "%s has no name left for another input.",
             gem->build.label);
    if (failed(edit->error))
        return;
    move_outputs(edit, gem,
                 gem_output_names(edit->arena, type, gem->build.values, gem->feeds.count + 1));
    json_set(json_get(edit_gem_record(edit, gem->build.id), "inputs"),
             gem_input_name(edit->arena, type, (int)number), cJSON_CreateNull());
    hold_phases(edit);
    edit->label = "Add input";
}

void edit_remove_input(Edit *edit) {
    const Gem *gem = edit_gem(edit, "gem");
    const char *port = json_text(edit->params, "input");
    if (!gem)
        return;
    if (!can_remove_input(gem) || input_index(gem, port) < 0)
        fail(edit->error, INVALID_EDIT, NO_SPAN, "%s has no input %s that it can do without.",
             gem->build.label, port);
    json_set(json_get(edit_gem_record(edit, gem->build.id), "inputs"), port, NULL);
    hold_phases(edit);
    edit->label = "Remove input";
}

// Splices a Reformat that casts one column into the wire that feeds the input.
void edit_cast_input(Edit *edit) {
    Arena *arena = edit->arena;
    const Gem *gem = edit_gem(edit, "gem");
    const char *port = json_text(edit->params, "input"),
               *column = json_text(edit->params, "column");
    int index = gem ? input_index(gem, port) : -1;
    const Type *type =
        parse_type(arena, origin_of(arena, json_text(edit->params, "type")), edit->error);
    if (index < 0 || !gem->feeds.at[index].gem || failed(edit->error)) {
        fail(edit->error, INVALID_EDIT, NO_SPAN, "The input %s is not wired.", port);
        return;
    }
    Feed feed = gem->feeds.at[index];
    cJSON *params = cJSON_CreateObject();
    json_set_text(params, "pipeline", gem->pipeline->id);
    json_set_text(params, "after", feed.gem->build.id);
    json_set_text(params, "output", feed.gem->outputs.at[feed.output]);
    Edit adding = *edit;
    adding.params = params;
    edit->made = add_gem(&adding, gem_type_find("Reformat"), NULL);
    cJSON_Delete(params);
    if (!edit->made)
        return;
    cJSON *row = json_push_object(json_set(json_get(edit_gem_record(edit, edit->made), "settings"),
                                           "columns", cJSON_CreateArray()));
    json_set_text(row, "name", column);
    json_set_text(
        row, "expression",
        arena_printf(arena, "CAST(%s AS %s)", quote_name(arena, column), type_sql(arena, type)));
    json_set_text(json_get(edit_gem_record(edit, gem->build.id), "inputs"), port,
                  arena_printf(arena, "%s.out", edit->made));
    edit->label = "Cast a column";
}
