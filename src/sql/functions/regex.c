#include "sql/function.h"

const FunctionGroup regex_functions;
