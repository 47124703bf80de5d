// Points in WKT, and the geometry between them on a sphere of the Earth's mean radius.
#pragma once

#include "gems/compose.h"

// The working columns of a point: its text, and its coordinates in radians.
typedef struct {
    Expr *text, *longitude, *latitude;
    const char *name; // of the column that the user chose
} Point;

extern const Choice distance_units[];

// Adds hidden coordinates to `items`, with names after `role` that `taken` does not hold yet.
Point read_point(Build *build, Expr *text, const char *role, Map *taken, SelectList *items);
// Stops a run if, in the step that has its coordinates, some text is not a point on Earth.
void assert_points(Build *build, const Node *step, Point point);
// In the unit of the setting "unit". Both are rounded, since the last bits of a sine differ
// between engines.
Expr *distance_between(Settings settings, Point from, Point to);
// In degrees clockwise from north, on setting out.
Expr *bearing_between(Build *build, Point from, Point to);
// "distance_km" and so on.
const char *distance_name(Settings settings);
