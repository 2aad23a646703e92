/* Time stepping with caches, checked by invariants that cost less than the contact.
 *
 * A flight moves B through a scene's degenerate pose along many straight paths: pressing, sliding, spinning
 * or at random, over lengths from the tolerance to the body's size. Invariants only raise suspicion; the
 * oracle decides, and also judges a sample of the rest. */
#ifndef TESTS_PROPERTIES_FLIGHT_H
#define TESTS_PROPERTIES_FLIGHT_H

#include "trial.h"

/* Flies through one scene, on a back end or by single calls as its number decides. */
void fly(trial *t, const scene *s);

/* Flies through the scenes from `first` on, until it has computed so many contacts. */
void fly_numbers(trial *t, uint64_t first, uint64_t contacts);

#endif
