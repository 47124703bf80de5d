#include "engine/call.h"

const ImplementationGroup regex_implementations;
