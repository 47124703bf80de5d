// RecordID: gives each row an identifier.
#include "gems/compose.h"

enum { MOST_DIGITS = 40 };

static Expr *counter(Build *build, Settings settings) {
    Arena *arena = build->arena;
    int64_t offset = (int64_t)get_integer(settings, "start") - 1;
    int digits = get_integer_within(settings, "digits", 0, MOST_DIGITS);
    Expr *number = FORMULA(build, offset ? "CAST({1} AS BIGINT) + {2}" : "CAST({1} AS BIGINT)",
                           over(arena, expr_call(arena, "row_number", NULL),
                                get_columns(settings, "group_by"), window_order(settings)),
                           expr_integer(arena, offset));
    // Unlike lpad, this never cuts a number that outgrows the width.
    return digits ? FORMULA(build, "format_string({1}, {2})",
                            expr_string(arena, arena_printf(arena, "%%0%dd", digits)), number)
                  : number;
}

static void build_record_id(Build *build, Settings settings) {
    Arena *arena = build->arena;
    Expr *id = is_chosen(settings, "method", "counter") ? counter(build, settings)
               : is_chosen(settings, "method", "hash")
                   ? FORMULA(build, "sha2({1}, 256)",
                             fingerprint(build, NULL, columns_or_all(settings, "keys")))
                   : expr_call(arena, "uuid", NULL);
    SelectItem item = select_item(arena, id, get_new_name(settings, "name", "record_id"));
    build_output(build, 0,
                 build_query(build,
                             is_chosen(settings, "place", "first") ? "SELECT {id}, * FROM {in}"
                                                                   : "SELECT *, {id} FROM {in}",
                             HOLES({"id", .items = {&item, 1, 0}})));
}

static void probe(Build *build, Settings settings, const Prober *prober) {
    (void)build;
    if (is_chosen(settings, "method", "counter"))
        warn_of_ties(settings, prober, get_columns(settings, "group_by"),
                     get_sort_keys(settings, "order"));
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *name = get_trimmed(settings, "name");
    return arena_printf(arena, "%s: %s", name ? name : "record_id", get_text(settings, "method"));
}

const GemType record_id_gem = {
    .name = "RecordID",
    .category = "Prepare",
    .icon = "list-ordered",
    .help = "Gives each row an identifier: a counter, a hash of its keys, or a UUID.",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_USED_AND_KEPT,
    .settings =
        (const Setting[]){
            {"method", "Identifier", SETTING_CHOICE,
             .choices = (const Choice[]){{"counter", "A counter"},
                                         {"hash", "A hash of key columns: the same in every run"},
                                         {"uuid", "A UUID: new in every run"},
                                         {0}}},
            ORDER_SETTING(.when = "method", .is = "counter"),
            GROUP_BY_SETTING(.when = "method", .is = "counter"),
            {"start", "Start at", SETTING_INTEGER, .initial = "1", .when = "method",
             .is = "counter"},
            {"digits", "Pad with zeros to this width", SETTING_INTEGER, "A padded counter is text.",
             "No padding", .when = "method", .is = "counter"},
            {"keys", "Key columns", SETTING_COLUMNS, "Rows with equal keys get the same hash.",
             "All columns", .when = "method", .is = "hash"},
            {"name", "Name", SETTING_TEXT, .placeholder = "record_id"},
            {"place", "Place", SETTING_CHOICE,
             .choices = (const Choice[]){{"first", "First column"}, {"last", "Last column"}, {0}}},
            {0},
        },
    .build = build_record_id,
    .summarize = summarize,
    .probe = probe,
};
