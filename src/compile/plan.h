// A pipeline as steps in running order. The local run executes them, and the export prints them.
#pragma once

#include "compile/compile.h"

typedef enum {
    STEP_KEEP,   // stores a node's rows, so that later steps get the very same ones
    STEP_ASSERT, // stops the run if the node has rows
    STEP_WRITE,
    STEP_SELECT, // gives the rows of a leaf that writes nothing
} StepKind;

typedef struct {
    StepKind kind;
    int phase;
    Gem *gem;
    Node *node;
    const Assertion *assertion;
    const Write *write;
} Step;

typedef struct {
    Pipeline *pipeline;
    LIST(Step) steps;
    NodeList nodes; // all that the steps need, each after those that it reads
} Plan;

// NULL when the pipeline has an error.
const Plan *plan_pipeline(Arena *arena, Pipeline *pipeline, Error *error);

// Says where a walk over nodes stops.
typedef bool NodeTest(const Node *node, void *context);
// The node and all that it reads, each after its inputs, leaving out whatever lies behind a node
// that `stops_at`, which may be NULL.
NodeList nodes_behind(Arena *arena, Node *node, NodeTest *stops_at, void *context);
// A key for maps from nodes.
Bytes node_key(const Node *const *node);
