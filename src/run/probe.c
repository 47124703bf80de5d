#include "run/probe.h"

// A probe builds on a copy of its gem, so that it leaves no trace in the pipeline.
typedef struct {
    Gem gem; // first, so that the counter can find the rest
    Workshop workshop;
    Evaluation *evaluation;
} Probe;

static int64_t count_query(Build *build, Query *query) {
    Evaluation *evaluation = ((Probe *)build)->evaluation;
    Relation *rows = relation_of_query(build->arena, query, NULL);
    Node *node = build_step(
        build, "probe",
        build_query(build, "SELECT count(*) FROM {rows}", HOLES({"rows", .relation = rows})));
    Table *table = build_failed(build) ? NULL : evaluate(evaluation, node);
    int64_t count = table ? table_cell(table, 0, 0).integer : 0;
    table_release(table);
    return count;
}

ProblemList probe_gem(Evaluation *evaluation, Gem *gem) {
    Error *error = evaluation->error;
    Arena *arena = error->arena;
    Probe probe = {*gem, *gem->build.workshop, evaluation};
    Build *build = &probe.gem.build;
    probe.workshop.names = (Map){.arena = arena};
    build->arena = build->error.arena = arena;
    build->workshop = &probe.workshop;
    build->remarks = (ProblemList){0};
    build->nodes = (NodeList){0};
    if (build->type->probe)
        build->type->probe(build, build_settings(build), count_query);
    for (int i = 0; i < build->assertions.count && !failed(error); i++) {
        Table *offenders = check_assertion(evaluation, &build->assertions.at[i]);
        if (offenders) {
            build_warn(build_settings(build), NULL, error->code, "A run would stop here: %s",
                       error->message);
            *error = (Error){.arena = arena};
        }
        table_release(offenders);
    }
    return build->remarks;
}

Table *profile_column(Evaluation *evaluation, Table *table, int column) {
    Error *error = evaluation->error;
    Arena *arena = error->arena;
    const Field *field = &table->columns.at[column];
    // A total of floating-point numbers would depend on the order of adding.
    bool is_exact = is_numeric(field->type) && !is_floating(field->type);
    const char *sql =
        arena_printf(arena, "SELECT count({x}), %s, %s FROM {rows}",
                     type_is_ordered(field->type) ? "count(DISTINCT {x}), min({x}), max({x})"
                                                  : "NULL, NULL, NULL",
                     is_exact ? "try_sum({x})" : "NULL");
    const Hole *holes = HOLES({"x", .expr = expr_name(arena, NULL, field->name)},
                              {"rows", .relation = table_relation(arena, table, "t")});
    return query_tables(template_query(arena, sql, holes, NO_SPAN, error),
                        &evaluation->surroundings, error);
}
