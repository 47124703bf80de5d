// SQLite functions that only keep values: constants, and what must not be computed twice.
#include "engine/sqlite/program.h"

// Past this a memo starts afresh, since keys that never repeat would only fill memory.
enum { MOST_MEMO_ENTRIES = 1 << 17 };

static void run_constant(sqlite3_context *context, int count, sqlite3_value **values) {
    (void)count, (void)values;
    cell_to_result(context, ((Site *)sqlite3_user_data(context))->constant, SQLITE_STATIC);
}

static Cell copy_of(Site *site, sqlite3_value *value) {
    Cell cell = cell_from_sqlite(value, cell_kind_of(site->call.type));
    if (cell.kind >= CELL_TEXT)
        cell.bytes.at = arena_strndup(&site->scratch, cell.bytes.at, cell.bytes.length);
    return cell;
}

static void run_hold(sqlite3_context *context, int count, sqlite3_value **values) {
    Site *site = sqlite3_user_data(context);
    if (count) {
        arena_reset(&site->scratch);
        site->constant = copy_of(site, values[0]);
    }
    cell_to_result(context, site->constant, SQLITE_TRANSIENT);
}

// Leaves the keys' entry as the site's cache.
static bool look_up(Site *site, sqlite3_value **keys) {
    if (!site->memo.arena || site->memo.entries.count >= MOST_MEMO_ENTRIES) {
        arena_reset(&site->scratch);
        site->memo = (Map){.arena = &site->scratch};
    }
    Buffer key = {0};
    for (int i = 0; i < site->call.count; i++) {
        Cell cell = cell_from_sqlite(keys[i], cell_kind_of(site->call.types[i]));
        int64_t word = cell.kind >= CELL_TEXT ? (int64_t)cell.bytes.length : cell.integer;
        buffer_add_char(&key, (char)cell.kind);
        buffer_append(&key, &word, sizeof word);
        if (cell.kind >= CELL_TEXT)
            buffer_append(&key, cell.bytes.at, cell.bytes.length);
    }
    MapEntry *entry = site->call.cache = map_entry(&site->memo, buffer_bytes(&key));
    buffer_free(&key);
    return entry->value != NULL;
}

static void run_memo(sqlite3_context *context, int count, sqlite3_value **values) {
    Site *site = sqlite3_user_data(context);
    if (count && !sqlite3_value_int(values[0])) {
        sqlite3_result_int(context, look_up(site, values + 1));
        return;
    }
    MapEntry *entry = site->call.cache;
    if (count) {
        Cell cell = copy_of(site, values[1]);
        entry->value = CLONE(&site->scratch, &cell);
    }
    cell_to_result(context, *(Cell *)entry->value, SQLITE_TRANSIENT);
}

int storage_register(sqlite3 *db, const char *name, Site *site) {
    bool is_constant = site->kind == SITE_CONSTANT;
    return sqlite3_create_function(db, name, -1,
                                   SQLITE_UTF8 | (is_constant ? SQLITE_DETERMINISTIC : 0), site,
                                   is_constant               ? run_constant
                                   : site->kind == SITE_HOLD ? run_hold
                                                             : run_memo,
                                   NULL, NULL);
}
