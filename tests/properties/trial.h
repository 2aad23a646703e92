/* Puts scenes to the library in every way that it can be called, and has the oracle judge each result. */
#ifndef TESTS_PROPERTIES_TRIAL_H
#define TESTS_PROPERTIES_TRIAL_H

#include "scene.h"

enum { MOST_BACKENDS = 4, MOST_FAULT_KINDS = 64 };

typedef struct trial {
    int isa_count, backend_count; /* The CPU's back ends come first, one for each instruction set. */
    po_backend *backends[MOST_BACKENDS];
    po_overlap overlap;
    bool verbose; /* Print each wrong result beside the oracle's. */
    uint64_t scene_count, contact_count, result_count, fault_count, states[PO_INVALID + 1];
    struct {
        const char *name;
        uint64_t count;
        uint64_t seen[SCENES_PER_CAST]; /* The scenes last counted, from 1. */
    } faults[MOST_FAULT_KINDS];
} trial;

/* Every instruction set that this machine has. */
trial trial_create(void);

/* Adds the OpenCL back end, or says why not. */
po_status trial_add_opencl(trial *t);

void trial_release(trial *t);

/* Tries scenes of one cast. */
void trial_run(trial *t, const scene *scenes, int count);

/* Tries the scenes with these numbers. */
void trial_run_numbers(trial *t, uint64_t first, uint64_t count);

/* Counts a fault, if there is one, once a scene. The first few of each kind are printed. True if it is new.
 */
bool trial_note(trial *t, const scene *s, const char *where, const char *way, const char *fault);

/* Names a floating-point exception or an iteration cap since the last call, or else returns NULL. */
const char *side_effect(void);

/* `sign` is -1 if the library was given B first. */
void print_beside_oracle(oracle *o, const po_contact *c, real sign);

void trial_print_summary(const trial *t);

#endif
