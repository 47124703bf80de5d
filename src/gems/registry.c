// The kinds of gem, in the drawer's order.
#include "base/text.h"
#include "gems/gem.h"

extern const GemType table_gem, filter_gem, reformat_gem, order_by_gem, limit_gem, deduplicate_gem,
    aggregate_gem, join_gem, union_gem, sql_statement_gem;

const GemType *const gem_types[] = {
    &table_gem,     &filter_gem, &reformat_gem, &order_by_gem,      &limit_gem, &deduplicate_gem,
    &aggregate_gem, &join_gem,   &union_gem,    &sql_statement_gem, NULL,
};

const GemType *gem_type_find(const char *name) {
    for (const GemType *const *type = gem_types; *type; type++)
        if (same_name((*type)->name, name))
            return *type;
    return NULL;
}

const char *gem_input_name(Arena *arena, const GemType *type, int index) {
    return type->most_inputs == 1 ? "in" : arena_printf(arena, "in%d", index + 1);
}

NameList gem_output_names(Arena *arena, const GemType *type, int inputs) {
    int count = type->count_outputs ? type->count_outputs(inputs) : MOST_OUTPUTS;
    NameList names = {0};
    for (int i = 0; i < count && type->outputs[i]; i++)
        PUSH(arena, names, type->outputs[i]);
    return names;
}
