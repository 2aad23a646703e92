/* The command line. */
#ifndef COMMAND_OPTIONS_H
#define COMMAND_OPTIONS_H

#include "mesh/mesh.h"

/* Scales and turns bodies about a pivot, then moves them. */
typedef struct placement {
    const char *body; /* A name or a number; NULL for all the bodies of the file. */
    double move[3], rotation[4], scale, pivot[3];
    bool about_centre; /* The pivot is the middle of those bodies' bounding box instead. */
} placement;

typedef struct input {
    const char *path;
    placement *placements; /* To be applied in order. */
    size_t placement_count;
} input;

typedef struct options {
    input *inputs;
    size_t input_count;
    placement *placements; /* The storage of all the inputs' placements. */
    mesh_split split;
    double min_volume;      /* Negative for all contacts. */
    double merge_tolerance; /* Negative for no merging. */
    size_t max_faces;       /* 0 for no budget. */
    const char *overlaps_path, *shapes_path;
    bool json, help, version;
} options;

/* Says what is wrong, if anything is. The options point into argv, and must be released either way. */
bool options_parse(int argc, char **argv, options *result);
void options_release(options *chosen);

extern const char options_help[];

#endif
