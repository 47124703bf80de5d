// Undo and redo: one history for the whole project.
#pragma once

#include "project/project.h"

enum { MOST_UNDO_STEPS = 1000 };

// A zeroed history is empty.
typedef struct {
    Transaction *steps[MOST_UNDO_STEPS];
    int count;
    int done;       // the steps from here on have been undone
    bool may_merge; // nothing has happened since the last step
} History;

// Takes over the transaction.
void history_record(History *history, Transaction *transaction);
// The step that undo, or redo, would replay; or NULL.
const Transaction *history_peek(const History *history, bool forward);
// Replays that step, and returns it.
const Transaction *history_move(History *history, Project *project, bool forward);
void history_clear(History *history);
