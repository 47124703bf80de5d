#include "sql/function.h"

const FunctionGroup json_functions;
