#include "engine/call.h"

const ImplementationGroup map_implementations;
