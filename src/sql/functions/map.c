#include "sql/function.h"

const FunctionGroup map_functions;
