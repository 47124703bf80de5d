// Commands that read SQL steps and give the code view its text.
#include "api/session.h"

cJSON *handle_describe_step(Request *request) {
    (void)request;
    return cJSON_CreateObject();
}

cJSON *handle_pipeline_ctes(Request *request) {
    fail(request->error, UNSUPPORTED, NO_SPAN, "This version can't list a pipeline's CTEs.");
    return NULL;
}
