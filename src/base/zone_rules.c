#include "base/zone_rules.h"

#ifdef __EMSCRIPTEN__

#include <emscripten.h>

enum { NO_SUCH_REGION = 1000000 };

EM_JS_DEPS(zone_rules, "$UTF8ToString");

// Intl ignores case and the warehouse doesn't. Intl tells the right spelling of a current name;
// of an old one, only a spelling in all capitals can be caught.
// clang-format off
EM_JS(int, browser_offset, (const char *region, double seconds, int unknown), {
    if (!Module["zoneFormats"]) Module["zoneFormats"] = new Map();
    const name = UTF8ToString(region), formats = Module["zoneFormats"];
    if (!formats.has(name)) {
        try {
            const options = {timeZone: name, timeZoneName: "longOffset"};
            const format = new Intl.DateTimeFormat("en-US", options);
            const spelled = format.resolvedOptions().timeZone;
            if (spelled !== name && spelled.toLowerCase() === name.toLowerCase()) return unknown;
            if (name.includes("/") && /[A-Z]{4}/.test(name)) return unknown;
            formats.set(name, format);
        } catch (error) {
            return unknown;
        }
    }
    const text = formats.get(name).format(seconds * 1000).split("GMT")[1];
    const parts = text.slice(1).split(":").map(Number);
    const size = parts[0] * 3600 + (parts[1] || 0) * 60 + (parts[2] || 0);
    return text[0] === "+" ? size : -size;
});
// clang-format on

ZoneSearch zone_rules_find(const char *region) {
    return zone_rules_offset(region, 0) == NO_SUCH_REGION ? ZONE_UNKNOWN : ZONE_FOUND;
}

int zone_rules_offset(const char *region, int64_t seconds) {
    return browser_offset(region, (double)seconds, NO_SUCH_REGION);
}

#else

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <time.h>

#define RULES_FOLDER "/usr/share/zoneinfo/"

typedef struct {
    char text[sizeof RULES_FOLDER + sizeof(Zone)];
} Setting;

// A value for TZ: a colon and then the path of the region's file.
static Setting setting_for(const char *region) {
    Setting setting;
    snprintf(setting.text, sizeof setting.text, ":" RULES_FOLDER "%s", region);
    return setting;
}

static bool has_file(const char *region) {
    Setting setting = setting_for(region);
    return file_exists(setting.text + 1) && !folder_exists(setting.text + 1);
}

ZoneSearch zone_rules_find(const char *region) {
    if (has_file(region))
        return ZONE_FOUND;
    // Some systems have no rules, and some leave out the older names.
    return has_file("US/Eastern") ? ZONE_UNKNOWN : ZONE_NO_RULES;
}

// The C library has one zone at a time. Nothing else here uses local time, so it is left set.
int zone_rules_offset(const char *region, int64_t seconds) {
    Setting setting = setting_for(region);
    const char *current = getenv("TZ");
    if (!current || !same_text(current, setting.text)) {
        setenv("TZ", setting.text, 1);
        tzset();
    }
    struct tm local = {0};
    localtime_r(&(time_t){seconds}, &local);
    return (int)local.tm_gmtoff;
}

#endif
