// Calls of functions that are not in the function table: declared ones, those that only the
// warehouse has, and slips.
#include "base/text.h"
#include "sql/check/checker.h"
#include "sql/coerce.h"

// Databricks' own functions that the table lacks: whole families, and then single names.
static const char *const warehouse_families[] = {
    "ai_", "approx_top_k", "bitmap_", "h3_", "hll_", "kll_", "read_", "st_", "theta_", "xpath"};
static const char warehouse_names[] =
    " abs acos acosh aes_decrypt aes_encrypt any approx_count_distinct approx_percentile array_agg"
    " ascii asin asinh atan atan2 atanh base64 bin bit_and bit_count bit_get bit_length bit_or"
    " bit_reverse bit_xor bool_and bool_or bround btrim cast cbrt ceil ceiling char char_length"
    " character_length charindex chr cloud_files_state collate collation collations collect_list"
    " collect_set concat_ws contains conv corr cos cosh cot count_if count_min_sketch covar_pop"
    " covar_samp crc32 csc current_catalog current_database current_metastore current_recipient"
    " current_schema current_time current_user current_version decode degrees e elt encode"
    " endswith event_log every exp expm1 factorial find_in_set floor format_number format_string"
    " from_avro from_csv from_json from_protobuf from_xml get_json_object getbit hash hex"
    " histogram_numeric http_request hypot identifier ilike initcap input_file_block_length"
    " input_file_block_start input_file_name instr is_account_group_member is_member is_valid_utf8"
    " is_variant_null isnan java_method json_array_length json_object_keys kurtosis lcase left len"
    " length levenshtein like list_secrets listagg ln locate log log10 log1p log2 lower lpad ltrim"
    " luhn_check make_time make_valid_utf8 mask max_by md5 measure median min_by mode"
    " monotonically_increasing_id nanvl octet_length overlay parse_json parse_url percentile"
    " percentile_approx percentile_cont percentile_disc pi position pow power printf"
    " python_worker_logs quote radians rand randn random randstr reflect regexp regexp_count"
    " regexp_extract regexp_extract_all regexp_instr regexp_like regexp_replace regexp_substr"
    " regr_avgx regr_avgy regr_count regr_intercept regr_r2 regr_slope regr_sxx regr_sxy regr_syy"
    " remote_query repeat replace reverse right rint rlike round rpad rtrim schema_of_avro"
    " schema_of_csv schema_of_json schema_of_json_agg schema_of_variant schema_of_variant_agg"
    " schema_of_xml sec secret sentences session_user session_window sha sha1 sha2 sign signum sin"
    " sinh skewness some soundex space spark_partition_id split split_part sql_keywords startswith"
    " std stddev stddev_pop stddev_samp stream string_agg substr substring substring_index"
    " table_changes tan tanh time time_diff time_trunc to_avro to_binary to_char to_csv to_json"
    " to_number to_protobuf to_time to_varchar to_variant_object to_xml translate trim"
    " try_aes_decrypt try_parse_json try_parse_url try_reflect try_secret try_to_binary"
    " try_to_number try_to_time try_url_decode try_validate_utf8 try_variant_get"
    " try_zstd_decompress ucase unbase64 unhex uniform upper url_decode url_encode user"
    " validate_utf8 var_pop var_samp variance variant_explode variant_explode_outer variant_get"
    " vector_search version width_bucket window window_time xxhash64 zstd_compress zstd_decompress"
    " ";

static bool is_warehouse_function(Arena *arena, const char *name) {
    for (int i = 0; i < COUNT(warehouse_families); i++)
        if (starts_with(name, warehouse_families[i]))
            return true;
    return strstr(warehouse_names, arena_printf(arena, " %s ", name)) != NULL;
}

Expr *report_missing(Checker *checker, const Expr *call, const char *code) {
    Arena *arena = checker->arena;
    Span span = call->span;
    span.end = MIN(span.end, span.start + (int)strlen(call->name));
    if (call->path.count > 1 || is_warehouse_function(arena, call->name))
        return check_fail(checker, UNSUPPORTED, span,
                          "The preview can't compute %s. To export it, declare it with its types.",
                          call->name);
    NameList known = function_names(arena);
    EACH(declared, checker->environment->functions)
        PUSH(arena, known, (*declared)->path.at[(*declared)->path.count - 1]);
    Expr *stand_in = check_fail(checker, code, span, "There is no function %s.", call->name);
    const char *nearest = nearest_name(arena, call->name, known);
    error_suggest(checker->error, nearest, nearest);
    return stand_in;
}

static const DeclaredFunction *declaration_of(const Checker *checker, NameList path) {
    EACH(declared, checker->environment->functions) {
        int skipped = (*declared)->path.count - path.count;
        bool matches = skipped >= 0;
        for (int i = 0; matches && i < path.count; i++)
            matches = same_name((*declared)->path.at[skipped + i], path.at[i]);
        if (matches)
            return *declared;
    }
    return NULL;
}

static const Type *resolve_declared(Checker *checker, Expr *call) {
    const DeclaredFunction *declared = declaration_of(checker, call->path);
    FieldList parameters = declared->parameters;
    if (call->args.count != parameters.count) {
        check_fail(checker, "WRONG_NUM_ARGS", call->span,
                   "%s is declared with %d argument%s, not %d.", call->name, parameters.count,
                   parameters.count == 1 ? "" : "s", call->args.count);
        return NULL;
    }
    for (int i = 0; i < parameters.count; i++) {
        Expr **arg = &call->args.at[i];
        const Type *wanted = parameters.at[i].type;
        if (!can_cast_implicitly((*arg)->type, wanted))
            return reject_call(checker, *arg, "%s needs %s here, not %s.", call->name,
                               type_sql(checker->arena, wanted),
                               type_sql(checker->arena, (*arg)->type));
        *arg = coerce(checker, *arg, wanted);
    }
    return declared->result;
}

const Function *find_declared(Checker *checker, Expr *call) {
    NameList path = call->path.count ? call->path : (NameList){&call->name, 1, 0};
    const DeclaredFunction *declared = declaration_of(checker, path);
    if (!declared) {
        report_missing(checker, call, "UNRESOLVED_ROUTINE");
        return NULL;
    }
    call->path = declared->path;
    Function function = {.name = names_join(checker->arena, declared->path, "."),
                         .signature = "any... -> ?",
                         .example = "",
                         .resolve = resolve_declared,
                         .is_declared = true};
    return CLONE(checker->arena, &function);
}
