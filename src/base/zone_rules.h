// The host's copy of the IANA time zone rules: the browser's, or the operating system's.
#pragma once

#include "base/zone.h"

// The name holds only letters, digits and "/_+-".
ZoneSearch zone_rules_find(const char *region);
// Seconds ahead of UTC in a region that was found, at so many seconds since 1970.
int zone_rules_offset(const char *region, int64_t seconds);
