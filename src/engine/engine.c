#include "engine/engine.h"

#include "base/text.h"
#include "engine/lower/lower.h"

// The source, when the query gives just its rows and columns, as they are.
static const Source *read_unchanged(const Query *query) {
    const Relation *from = query->from;
    if (!from || !from->source || query->distinct || query->where || query->is_grouped ||
        query->qualify || query->order.count || query->limit || query->offset ||
        query->columns.count != from->columns.count)
        return NULL;
    for (int i = 0; i < query->columns.count; i++)
        if (query->columns.at[i]->definition->column != from->columns.at[i] ||
            !same_text(query->columns.at[i]->name, from->source->columns.at[i].name))
            return NULL;
    return from->source;
}

Table *engine_run(const Checked *checked, const Surroundings *surroundings, Error *error) {
    const Source *source = read_unchanged(checked->query);
    if (source)
        return source_rows(surroundings, source, error);
    Arena arena = {0};
    Program program = {.arena = &arena, .error = error, .surroundings = surroundings};
    lower_program(&program, checked);
    Table *table = failed(error) ? NULL : program_run(&program);
    program_free(&program);
    arena_free(&arena);
    return table;
}
