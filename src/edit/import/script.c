// A SQL script in, gems out.
#include "edit/edit.h"

void edit_import_sql(Edit *edit) {
    fail(edit->error, UNSUPPORTED, NO_SPAN, "This version can't import SQL.");
}

void edit_add_step(Edit *edit) {
    edit_import_sql(edit);
}

void edit_replace_gem_sql(Edit *edit) {
    edit_import_sql(edit);
}
