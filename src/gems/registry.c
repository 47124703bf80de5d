// The kinds of gem, in the drawer's order.
#include "base/text.h"
#include "gems/gem.h"

// clang-format off
#define EACH_GEM(GEM) \
    /* Source/Target */ \
    GEM(table_gem) \
    GEM(file_gem) \
    GEM(rows_gem) \
    /* Prepare */ \
    GEM(filter_gem) \
    GEM(reformat_gem) \
    GEM(order_by_gem) \
    GEM(limit_gem) \
    GEM(deduplicate_gem) \
    GEM(find_duplicates_gem) \
    GEM(data_cleansing_gem) \
    GEM(multi_column_edit_gem) \
    GEM(multi_column_rename_gem) \
    GEM(record_id_gem) \
    GEM(sample_gem) \
    GEM(generate_rows_gem) \
    GEM(imputation_gem) \
    GEM(tile_gem) \
    GEM(data_masking_gem) \
    GEM(flatten_schema_gem) \
    /* Transform */ \
    GEM(aggregate_gem) \
    GEM(window_function_gem) \
    GEM(running_total_gem) \
    GEM(weighted_average_gem) \
    GEM(count_records_gem) \
    GEM(pivot_gem) \
    GEM(unpivot_gem) \
    GEM(dynamic_select_gem) \
    GEM(fuzzy_match_gem) \
    GEM(encode_decode_gem) \
    /* Join */ \
    GEM(join_gem) \
    GEM(union_gem) \
    GEM(union_by_name_gem) \
    GEM(intersect_gem) \
    GEM(except_gem) \
    /* Parse */ \
    GEM(text_to_columns_gem) \
    GEM(regex_gem) \
    GEM(json_parse_gem) \
    /* Report */ \
    GEM(reconcile_gem) \
    GEM(chart_gem) \
    GEM(check_gem) \
    /* Custom */ \
    GEM(sql_statement_gem) \
    GEM(condition_gem) \
    GEM(macro_gem) \
    GEM(todo_gem) \
    /* Spatial */ \
    GEM(create_point_gem) \
    GEM(distance_gem) \
    GEM(find_nearest_gem) \
    /* End */
// clang-format on

#define DECLARE(name) extern const GemType name;
#define ADDRESS(name) &name,

EACH_GEM(DECLARE)

const GemType *const gem_types[] = {EACH_GEM(ADDRESS) NULL};

const GemType *gem_type_find(const char *name) {
    for (const GemType *const *type = gem_types; *type; type++)
        if (same_name((*type)->name, name))
            return *type;
    return NULL;
}

const char *gem_input_name(Arena *arena, const GemType *type, int index) {
    return type->most_inputs == 1 ? "in" : arena_printf(arena, "in%d", index + 1);
}

NameList gem_output_names(Arena *arena, const GemType *type, const cJSON *values, int inputs) {
    if (type->name_outputs)
        return type->name_outputs(arena, values, inputs);
    NameList names = {0};
    for (int i = 0; i < MOST_OUTPUTS && type->outputs[i]; i++)
        PUSH(arena, names, type->outputs[i]);
    return names;
}
