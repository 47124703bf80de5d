#include "gems/sphere.h"

#include "sql/quote.h"

const Choice distance_units[] = {
    {"km", "Kilometres"}, {"mi", "Miles"}, {"m", "Metres"}, {"nmi", "Nautical miles"}, {0}};

static Expr *coordinate(Build *build, Expr *text, int group, const char *name, SelectList *items) {
    Arena *arena = build->arena;
    Expr *pattern = expr_string(arena, "^ *POINT *\\( *([^ ]+) +([^ ]+) *\\) *$");
    SelectItem item = select_item(
        arena,
        FORMULA(build, "radians(try_cast(regexp_extract(upper({1}), {2}, {3}) AS DOUBLE))", text,
                pattern, expr_integer(arena, group)),
        name);
    item.is_hidden = true;
    PUSH(arena, *items, item);
    return expr_name(arena, NULL, name);
}

Point read_point(Build *build, Expr *text, const char *role, Map *taken, SelectList *items) {
    Point point = {text, .name = column_name(text)};
    point.longitude = coordinate(
        build, text, 1, unique_name(taken, arena_printf(build->arena, "_%s_lon", role)), items);
    point.latitude = coordinate(
        build, text, 2, unique_name(taken, arena_printf(build->arena, "_%s_lat", role)), items);
    return point;
}

void assert_points(Build *build, const Node *step, Point point) {
    Arena *arena = build->arena;
    SelectItem shown = select_item(arena, point.text, point.name);
    Query *offenders =
        build_query(build,
                    "SELECT {shown} FROM {step} WHERE {text} IS NOT NULL "
                    "AND NOT coalesce(abs({x}) <= radians(180) AND abs({y}) <= radians(90), FALSE)",
                    HOLES({"shown", .items = {&shown, 1, 0}}, {"text", .expr = point.text},
                          {"x", .expr = point.longitude}, {"y", .expr = point.latitude},
                          {"step", .relation = node_relation(step, NULL)}));
    build_assert(build, "not_points", offenders, "INVALID_POINT",
                 arena_printf(arena,
                              "%s needs POINT(longitude latitude) in %s, as CreatePoint writes it, "
                              "but some values are not that",
                              build->label, quote_name(arena, point.name)));
}

// Where the second point lies, seen from the centre with the first one straight up.
#define EAST "cos({4}) * sin({3} - {1})"
#define NORTH "cos({2}) * sin({4}) - sin({2}) * cos({4}) * cos({3} - {1})"
#define UP "sin({2}) * sin({4}) + cos({2}) * cos({4}) * cos({3} - {1})"

Expr *distance_between(Settings settings, Point from, Point to) {
    // Unlike the forms with acos or asin, this is accurate at every distance and never gives NaN.
    Expr *angle = FORMULA(settings.build, "atan2(hypot(" EAST ", " NORTH "), " UP ")",
                          from.longitude, from.latitude, to.longitude, to.latitude);
    return FORMULA(settings.build,
                   is_chosen(settings, "unit", "km")   ? "round(6371.0088 * {1}, 3)"
                   : is_chosen(settings, "unit", "mi") ? "round(6371.0088 / 1.609344D * {1}, 3)"
                   : is_chosen(settings, "unit", "m")  ? "round(6371008.8 * {1})"
                                                       : "round(6371.0088 / 1.852D * {1}, 3)",
                   angle);
}

Expr *bearing_between(Build *build, Point from, Point to) {
    return FORMULA(build,
                   "CASE WHEN {1} <> {3} OR {2} <> {4} "
                   "THEN round((degrees(atan2(" EAST ", " NORTH ")) + 360) % 360, 1) % 360 END",
                   from.longitude, from.latitude, to.longitude, to.latitude);
}

const char *distance_name(Settings settings) {
    return arena_printf(settings.build->arena, "distance_%s", get_text(settings, "unit"));
}
