// Where new gems go on the canvas.
#include "edit/edit.h"

#include <stdlib.h>

enum { COLUMN_WIDTH = 190, ROW_HEIGHT = 150 };

Point gem_position(const Project *project, const char *gem) {
    const cJSON *position = project_get(project, "position", gem);
    return (Point){json_integer(position, "x", 0), json_integer(position, "y", 0)};
}

Point free_position(const Pipeline *pipeline, const Gem *after) {
    const Project *project = pipeline->workshop.project;
    Point place = {0};
    if (after) {
        place = gem_position(project, after->build.id);
        place.x += COLUMN_WIDTH;
    }
    for (int i = 0; i < pipeline->gems.count; i++) {
        Point other = gem_position(project, pipeline->gems.at[i]->build.id);
        if (!after) {
            place = (Point){i ? MIN(place.x, other.x) : other.x,
                            i ? MAX(place.y, other.y + ROW_HEIGHT) : other.y + ROW_HEIGHT};
        } else if (llabs((long long)other.x - place.x) < COLUMN_WIDTH * 3 / 4 &&
                   llabs((long long)other.y - place.y) < ROW_HEIGHT * 3 / 4) {
            place.y = other.y + ROW_HEIGHT;
            i = -1; // The new place may be taken too.
        }
    }
    return place;
}
