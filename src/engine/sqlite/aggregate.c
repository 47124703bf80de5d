// C aggregates as SQLite aggregate and window functions. DISTINCT and sliding frames are handled
// here, once, for all of them.
#include "base/map.h"
#include "engine/sqlite/program.h"

// SQLite zeroes one for each group.
typedef struct {
    Arena kept;
    void *state;
    bool failed;
    Map seen; // for DISTINCT

    // A sliding frame without `unstep` keeps its rows, and starts over once it has lost one.
    Arena row_memory;
    LIST(Value *) rows;
    int first_row;
    bool is_stale;
} Group;

static Group *enter(sqlite3_context *context, Site *site) {
    Group *group = sqlite3_aggregate_context(context, sizeof *group);
    if (!group) {
        sqlite3_result_error_nomem(context);
        return NULL;
    }
    if (!group->state) {
        group->state = arena_alloc(&group->kept, site->call.implementation->state_size);
        group->seen = (Map){.arena = &group->kept};
    }
    site->call.kept = &group->kept;
    site->call.failed = group->failed;
    return group;
}

static bool is_repeat(Site *site, Group *group) {
    Buffer key = {.arena = &site->scratch};
    for (int i = 0; i < site->call.count; i++) {
        Value value = site->args[i];
        if (is_floating(site->call.types[i]))
            value.real += 0.0; // The two zeros are one value.
        value_encode(&key, site->call.types[i], value);
    }
    int before = group->seen.entries.count;
    map_entry(&group->seen, buffer_bytes(&key));
    return group->seen.entries.count == before;
}

// Reads the row, and says whether the aggregate takes it.
static bool takes_row(Site *site, sqlite3_value **values) {
    return !site_read_arguments(site, values) || site->call.implementation->traits & SEES_NULLS;
}

static void leave(sqlite3_context *context, Site *site, Group *group) {
    group->failed = site->call.failed;
    if (failed(site->call.error))
        site_return(site, context, NULL_VALUE);
}

static void step(sqlite3_context *context, int count, sqlite3_value **values) {
    Site *site = sqlite3_user_data(context);
    Call *call = &site->call;
    Group *group = enter(context, site);
    if (!group || !takes_row(site, values) || (site->is_distinct && is_repeat(site, group)))
        return;
    if (site->slides && !call->implementation->unstep) {
        Value *row = NEW_ARRAY(&group->row_memory, Value, count);
        for (int i = 0; i < count; i++)
            row[i] = value_copy(&group->row_memory, call->types[i], site->args[i]);
        PUSH(&group->row_memory, group->rows, row);
    }
    if (!group->is_stale && !group->failed)
        call->implementation->step(call, group->state, site->args);
    leave(context, site, group);
}

static void unstep(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count;
    Site *site = sqlite3_user_data(context);
    Group *group = enter(context, site);
    if (!group || !takes_row(site, values))
        return;
    if (site->call.implementation->unstep) {
        site->call.implementation->unstep(&site->call, group->state, site->args);
    } else {
        group->first_row++;
        group->is_stale = true;
    }
    leave(context, site, group);
}

static void start_over(Site *site, Group *group) {
    Call *call = &site->call;
    arena_reset(&group->kept);
    group->state = arena_alloc(&group->kept, call->implementation->state_size);
    group->is_stale = false;
    call->failed = call_cancelled(call);
    for (int i = group->first_row; i < group->rows.count && !call->failed; i++)
        call->implementation->step(call, group->state, group->rows.at[i]);
    group->failed = call->failed;
}

static void give_result(sqlite3_context *context) {
    Site *site = sqlite3_user_data(context);
    Group *group = enter(context, site);
    // SQLite also comes here to clean up after a failure.
    if (!group || failed(site->call.error))
        return;
    arena_reset(&site->scratch);
    if (group->is_stale)
        start_over(site, group);
    site_return(site, context,
                group->failed ? NULL_VALUE
                              : site->call.implementation->result(&site->call, group->state));
}

static void finish(sqlite3_context *context) {
    const Site *site = sqlite3_user_data(context);
    // A window has given all its results by now, and the rows left in it mean nothing.
    if (!site->slides)
        give_result(context);
    Group *group = sqlite3_aggregate_context(context, 0);
    if (group) {
        arena_free(&group->kept);
        arena_free(&group->row_memory);
    }
}

int aggregate_register(sqlite3 *db, const char *name, Site *site) {
    return sqlite3_create_window_function(db, name, -1, SQLITE_UTF8, site, step, finish,
                                          give_result, unstep, NULL);
}
