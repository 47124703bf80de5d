// `lapidary query --json -`: SQL on standard input, rows on standard output.
#include "base/file.h"
#include "engine/engine.h"
#include "sql/parse.h"
#include "sql/print.h"

#include <cJSON.h>
#include <stdlib.h>

int main(int count, char **words) {
    Arena arena = {0};
    Error error = {.arena = &arena};
    Buffer sql = {.arena = &arena}, printed = {.arena = &arena};
    stream_read(stdin, "the query", &sql, &error);
    Checked *checked = check_query(
        &arena, parse_query(&arena, origin_of(&arena, buffer_text(&sql)), &error), NULL, &error);
    if (checked && getenv("LAPIDARY_REPRINT")) {
        print_query(&printed, checked, NULL);
        fprintf(stderr, "%s\n", buffer_text(&printed));
        checked = check_query(&arena,
                              parse_query(&arena, origin_of(&arena, buffer_text(&printed)), &error),
                              NULL, &error);
    }
    Table *table = checked ? engine_run(checked, &(Surroundings){0}, &error) : NULL;
    cJSON *reply = cJSON_CreateObject();
    if (table) {
        cJSON *columns = cJSON_AddArrayToObject(reply, "columns"),
              *rows = cJSON_AddArrayToObject(reply, "rows");
        EACH(field, table->columns) {
            cJSON *column = cJSON_CreateObject();
            cJSON_AddStringToObject(column, "name", field->name);
            cJSON_AddStringToObject(column, "type", type_name(&arena, field->type));
            cJSON_AddItemToArray(columns, column);
        }
        for (size_t r = 0; r < table->rows; r++) {
            cJSON *row = cJSON_CreateArray();
            for (int c = 0; c < table->columns.count; c++) {
                Bytes text = table_text(&arena, table, r, c);
                cJSON_AddItemToArray(row,
                                     text.at ? cJSON_CreateString(text.at) : cJSON_CreateNull());
            }
            cJSON_AddItemToArray(rows, row);
        }
    } else {
        cJSON *problem = cJSON_AddObjectToObject(reply, "error");
        cJSON_AddStringToObject(problem, "class", error.code);
        cJSON_AddStringToObject(problem, "message", error.message);
    }
    char *text = cJSON_PrintUnformatted(reply);
    puts(text);
    free(text);
    cJSON_Delete(reply);
    table_release(table);
    arena_free(&arena);
    (void)count, (void)words;
    return error.code != NULL;
}
