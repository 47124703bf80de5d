// CreatePoint: writes a longitude and a latitude as a point in WKT.
#include "gems/compose.h"

static Expr *coordinate(Settings settings, const char *key) {
    Build *build = settings.build;
    Expr *column = require_column(settings, key, arena_printf(build->arena, "with the %s", key));
    return !column || is_numeric(column_type(build, column))
               ? column
               : FORMULA(build, "CAST({1} AS DOUBLE)", column);
}

static void build_create_point(Build *build, Settings settings) {
    Expr *longitude = coordinate(settings, "longitude");
    Expr *latitude = coordinate(settings, "latitude");
    if (build_failed(build))
        return;
    Expr *on_earth =
        FORMULA(build, "{1} BETWEEN -180 AND 180 AND {2} BETWEEN -90 AND 90", longitude, latitude);
    if (is_chosen(settings, "out_of_range", "stop"))
        build_assert(
            build, "out_of_range",
            build_query(
                build, "SELECT {x} AS longitude, {y} AS latitude FROM {in} WHERE NOT {ok}",
                HOLES({"x", .expr = longitude}, {"y", .expr = latitude}, {"ok", .expr = on_earth})),
            "INVALID_POINT",
            arena_printf(build->arena,
                         "%s needs longitudes from -180 to 180 and latitudes from -90 to "
                         "90, but some are outside, or the two are swapped",
                         build->label));
    output_with_one(build,
                    FORMULA(build, "CASE WHEN {3} THEN concat('POINT(', {1}, ' ', {2}, ')') END",
                            longitude, latitude, on_earth),
                    get_new_name(settings, "name", "point"));
}

static const char *summarize(Arena *arena, Settings settings) {
    const char *longitude = get_text(settings, "longitude");
    return *longitude ? arena_printf(arena, "%s, %s", longitude, get_text(settings, "latitude"))
                      : "";
}

const GemType create_point_gem = {
    .name = "CreatePoint",
    .category = "Spatial",
    .icon = "map-pin",
    .help = "Writes a longitude and a latitude as a point in WKT, such as POINT(4.9 52.37).",
    .fewest_inputs = 1,
    .most_inputs = 1,
    .outputs = {"out"},
    .order = ORDER_KEPT,
    .settings =
        (const Setting[]){
            {"longitude", "Longitude", SETTING_COLUMN, "Degrees east, from -180 to 180."},
            {"latitude", "Latitude", SETTING_COLUMN, "Degrees north, from -90 to 90."},
            {"out_of_range", "A value out of range", SETTING_CHOICE,
             .choices = (const Choice[]){{"stop", "Stops the run"}, {"null", "Gives NULL"}, {0}}},
            {"name", "Name", SETTING_TEXT, .placeholder = "point"},
            {0},
        },
    .build = build_create_point,
    .summarize = summarize,
};
