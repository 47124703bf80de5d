#include "engine/call.h"

const ImplementationGroup json_implementations;
