/* Writes an outline into a cache as a curve (recall_curve.h). One pair at a time. */
#ifndef PO_CORE_REMEMBER_CURVE_H
#define PO_CORE_REMEMBER_CURVE_H

#include "cache.h"
#include "outline.h"

#if PO_LANES == 1

PO_INLINE uint16_t po_step_over(int32_t body, int32_t side)
{
    return (uint16_t)(side + body * PO_STEP_FROM_B);
}

/* Any step into the face that a crossing's edge pierces. */
PO_INLINE uint16_t po_step_onto(const po_pairs *pair, po_landmark crossing)
{
    const po_shape_ref shape = crossing.body ? pair->a[0] : pair->b[0];
    return po_step_over(!crossing.body, po_sides_of(shape)[po_first_sides_of(shape)[crossing.face]].twin);
}

/* Two uncounted steps take the walk to a loop's first crossing, and it ends by passing that again. */
PO_INLINE void po_write_curve(const po_pairs *pair, const po_outline *o, PO_GLOBAL po_memory *memory)
{
    PO_GLOBAL uint16_t *step = memory->body.halves + po_first_step(pair->a[0], pair->b[0]);
    for (int32_t i = 0; i < o->vertex_count; ++i) {
        const po_landmark here = o->landmarks[i];
        if (here.loop < 0) {
            const int32_t vertex = po_sides_of(here.body ? pair->b[0] : pair->a[0])[here.side].from;
            memory->body.words[here.body * po_inside_words(pair->a[0]) + vertex / 64] |= (uint64_t)1
                                                                                         << vertex % 64;
            continue;
        }
        if (here.loop == i)
            *step++ = po_step_onto(pair, here) | PO_STEP_UNCOUNTED;
        *step++ = po_step_over(here.body, here.side) | (here.loop == i ? PO_STEP_UNCOUNTED : 0);
        if (i + 1 == o->vertex_count || o->landmarks[i + 1].loop != here.loop)
            *step++ = po_step_over(o->landmarks[here.loop].body, o->landmarks[here.loop].side);
    }
}

/* Leaves the cache as it is if the curve cannot be held. */
PO_APART void po_remember_curve(const po_pairs *pair, const po_outline *o, PO_GLOBAL po_memory *memory)
{
    int32_t steps = 0;
    for (int32_t i = 0; i < o->vertex_count; ++i)
        steps += (o->landmarks[i].loop >= 0) + 2 * (o->landmarks[i].loop == i);
    if (!po_curve_fits(pair->a[0], pair->b[0], steps))
        return;
    for (int32_t i = 0; i < PO_CACHE_WORDS; ++i)
        memory->body.words[i] = 0;
    po_write_curve(pair, o, memory);
    const int32_t halves = po_first_step(pair->a[0], pair->b[0]) + steps;
    const po_cache_header header = {(uint8_t)(PO_FIRST_CURVE_KEY + steps / 4),
                                    (uint8_t)((halves + 7) / 8 * 2),
                                    (uint8_t)steps,
                                    0,
                                    0,
                                    0,
                                    0,
                                    0};
    memory->head.header = header;
    memory->seal = po_seal(memory, pair->a[0], pair->b[0]);
}

#endif
#endif
