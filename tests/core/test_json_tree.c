// Properties of the reader of users' JSON. tests/sql/ has the warehouse's own answers.
#include "base/digest.h"
#include "base/json_tree.h"
#include "check.h"

#include <cJSON.h>
#include <stdlib.h>

static const char sample[] =
    "{\"a\":[1,-2.5,true,null,{}],\"b\\n\":\"é\\uD83D\\uDE00\\\\\",\"c\":[[]]}";

// The reader gets exactly `length` bytes, so that the sanitizer sees any look past the end.
static JsonReading rewrite(const char *text, size_t length, Buffer *out) {
    char *exact = memcpy(must_calloc(length, 1), text, length);
    JsonNode root;
    JsonReading reading = json_tree_read(out->arena, (Bytes){exact, length}, false, &root);
    if (reading == JSON_READ)
        json_tree_write(out, &root);
    free(exact);
    return reading;
}

static void only_the_whole_text_reads(void) {
    Arena arena = {0};
    Buffer out = {.arena = &arena};
    for (size_t length = 1; length < strlen(sample); length++)
        CHECK_THAT(rewrite(sample, length, &out) != JSON_READ, "%.*s", (int)length, sample);
    CHECK(rewrite(sample, strlen(sample), &out) == JSON_READ);
    CHECK_TEXT(buffer_text(&out), sample);
    arena_free(&arena);
}

static void damaged_text_is_refused_or_agrees_with_another_reader(void) {
    static const char bytes[] = "{}[],:\"\\0-. nu";
    Arena arena = {0};
    uint64_t random = 3;
    int agreed = 0;
    for (int i = 0; i < 5000; i++) {
        arena_reset(&arena);
        char *text = arena_strdup(&arena, sample);
        for (int edits = 1 + i % 2; edits > 0; edits--)
            text[random_next(&random) % strlen(sample)] =
                bytes[random_next(&random) % strlen(bytes)];
        Buffer out = {.arena = &arena};
        if (rewrite(text, strlen(text), &out) != JSON_READ)
            continue;
        cJSON *given = cJSON_Parse(text), *written = cJSON_Parse(buffer_text(&out));
        agreed += CHECK_THAT(cJSON_Compare(given, written, true), "%s", text);
        cJSON_Delete(given);
        cJSON_Delete(written);
    }
    CHECK(agreed > 100);
    arena_free(&arena);
}

static void endless_nesting_is_declined(void) {
    enum { DEPTH = 100000 };
    Arena arena = {0};
    char *text = memset(arena_alloc(&arena, DEPTH), '[', DEPTH);
    CHECK(rewrite(text, DEPTH, &(Buffer){.arena = &arena}) == JSON_UNREADABLE);
    arena_free(&arena);
}

TESTS(TEST(only_the_whole_text_reads), TEST(damaged_text_is_refused_or_agrees_with_another_reader),
      TEST(endless_nesting_is_declined))
