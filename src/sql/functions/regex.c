// Matching text against LIKE patterns and regular expressions.
#include "base/text.h"
#include "sql/check/checker.h"

static const Type *resolve_like(Checker *checker, Expr *call) {
    const char *escape = call->args.count > 2 ? constant_string(call->args.at[2]) : "\\";
    if (escape && utf8_length(bytes_of(escape)) == 1)
        return call->type;
    check_fail(checker, "INVALID_ESC", call->args.at[2]->span,
               "ESCAPE needs a single character in quotes.");
    return NULL;
}

static const Type *resolve_replace(Checker *checker, Expr *call) {
    int64_t position;
    if (call->args.count > 3 && constant_integer(call->args.at[3], &position) && position < 1)
        return reject_call(checker, call->args.at[3], "Positions count from 1.");
    return call->type;
}

#define LIKE_SIGNATURE "string, string, const string? -> boolean"

static const Function rows[] = {
    {"like", LIKE_SIGNATURE,
     "True if the text fits a pattern, where % is any run and _ any one character.",
     "'Cola Zero' LIKE 'Cola%'", .resolve = resolve_like, .symbol = "LIKE",
     .precedence = PRECEDENCE_PREDICATE},
    {"ilike", LIKE_SIGNATURE, "The same as LIKE, ignoring case.", "'Cola Zero' ILIKE '%zero'",
     .resolve = resolve_like, .symbol = "ILIKE", .precedence = PRECEDENCE_PREDICATE},
    {"rlike", "string, string -> boolean",
     "True if a regular expression matches any part of the text.", "'SKU-204' RLIKE '[0-9]+$'",
     .aliases = {"regexp", "regexp_like"}, .symbol = "RLIKE", .precedence = PRECEDENCE_PREDICATE},
    {"regexp_extract", "string, string, int? -> string",
     "A group of the first match: group 1 unless told, 0 for all of it. Empty if nothing matches.",
     .example = "regexp_extract('SKU-204', '-([0-9]+)')"},
    {"regexp_extract_all", "string, string, int? -> array<string>", "That group of every match.",
     .example = "regexp_extract_all('6 x 330 ml', '([0-9]+)')"},
    {"regexp_substr", "string, string -> string", "The first match, or NULL.",
     "regexp_substr('6 x 330 ml', '[0-9]{3}')",
     .define = "nullif(regexp_extract({1}, {2}, 0), '')"},
    {"regexp_count", "string, string -> int", "How many times a regular expression matches.",
     .example = "regexp_count('6 x 330 ml', '[0-9]+')"},
    {"regexp_instr", "string, string, int? -> int",
     "Where the first match starts, from 1; 0 if there is none.",
     .example = "regexp_instr('SKU-204', '[0-9]')"},
    {"regexp_replace", "string, string, string, const int? -> string",
     "Replaces every match, optionally from a position on. $1 stands for a group.",
     "regexp_replace('King, Ada', '(.*), (.*)', '$2 $1')", .resolve = resolve_replace},
    {"split", "string, string, int? -> array<string>",
     "Cuts text at each match of a regular expression, optionally into at most so many parts.",
     .example = "split('red, green,blue', ', *')"},
};

FUNCTION_GROUP(regex_functions, "Patterns", rows);
