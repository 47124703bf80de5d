// A project as a folder of text, and back. docs/project-format.md describes the files.
#pragma once

#include "project/project.h"

enum { PROJECT_FORMAT = 1, MOST_GEMS = 2000 };

#define PROJECT_FILE "lapidary.json"

// Fills two JSON objects: `files` with path → text, and `blobs` with path → the blob that the
// host must copy there.
void project_to_files(Arena *arena, const Project *project, cJSON *files, cJSON *blobs);
// Returns NULL after an error. A seed or sample that is not among `blobs` just has no rows.
Project *project_from_files(const cJSON *files, const cJSON *blobs, Error *error);
// Where a table's seed or sample belongs, or NULL when it has none.
const char *table_file_path(Arena *arena, const Project *project, const cJSON *table);
// The file name, without its ending, for each record of a kind in project_list's order.
NameList record_file_names(Arena *arena, const Project *project, const char *kind);
