// SQLStatement: any SELECT over its inputs.
#include "gems/build.h"

static void build_statement(Build *build, Settings settings) {
    Query *query = get_query(settings, "query");
    if (!query && !(build->inputs.count && build->inputs.at[0].node))
        build_fail(settings, "query", "MISSING_SETTING", "Type a SELECT statement.");
    build_output(build, 0, query ? query : build_query(build, "SELECT * FROM {in}", NULL));
}

static const char *summarize(Arena *arena, Settings settings) {
    (void)arena;
    return get_text(settings, "query");
}

const GemType sql_statement_gem = {
    .name = "SQLStatement",
    .category = "Custom",
    .icon = "code",
    .help = "Runs any SELECT over its inputs.",
    .most_inputs = MOST_INPUTS,
    .outputs = {"out"},
    .settings =
        (const Setting[]){
            {"query", "SQL", SETTING_QUERY,
             "Name an input by its port, such as in1, or by the label of the gem that feeds it.",
             "SELECT * FROM in1"},
            {0},
        },
    .build = build_statement,
    .summarize = summarize,
};
