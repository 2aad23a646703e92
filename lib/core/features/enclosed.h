/* A shortcut past steps 3 to 5 for a body that lies wholly inside the other: the overlap is that body, whose
 * volume and centroid its shape knows. One pair at a time. */
#ifndef PO_CORE_FEATURES_ENCLOSED_H
#define PO_CORE_FEATURES_ENCLOSED_H

#include "core/features/integrals.h"

#if PO_LANES == 1

/* Whether all of a body's vertices are clearly inside the other, in whose lengths it has this `scale`. Nearly
 * all other pairs fail the first test: the inscribed ball must lie in the other's bounding ball, unless that
 * is a half-space. A body so small that it only touches (po_is_thin) is left out. */
PO_INLINE bool po_lies_inside(po_shape_ref own, po_shape_ref other, const po_transform *to_other,
                              double scale, double tolerance)
{
    const double inscribed = scale * own->centre.w;
    const po_vec centre = po_transform_point(to_other, po_rows_of(own->centre).v);
    bool inside = inscribed > 4 * tolerance &&
                  (po_is_half_space(other) ? centre.z : po_length(centre) - other->radius) + inscribed < 0;
    for (int32_t i = 0; inside && i < own->vertices.count; ++i) {
        const po_vec vertex = po_transform_point(to_other, po_rows_of(po_vertices_of(own)[i]).v);
        inside = po_height_above(other, po_lane_of(vertex, 0)) < -tolerance;
    }
    return inside;
}

/* False, with nothing written, unless one body encloses the other. It gives no normal. */
PO_STEP bool po_find_enclosed(const po_pairs *pair, po_features *features)
{
    const po_frame *frame = &pair->frame;
    const po_shape_ref a = pair->a[0], b = pair->b[0];
    const double of_a = frame->ratio * frame->ratio * frame->ratio * a->volume,
                 tolerance = po_tolerance(frame);
    const bool is_a = po_is_half_space(b) || of_a < b->volume;
    const po_transform to_other = is_a ? frame->a_to_b : po_b_to_a(frame);
    if (!po_lies_inside(is_a ? a : b, is_a ? b : a, &to_other, is_a ? frame->ratio : 1 / frame->ratio,
                        is_a ? tolerance : tolerance / frame->ratio))
        return false;
    *features = po_no_features();
    features->state = PO_ENCLOSED;
    features->volume = is_a ? of_a : b->volume;
    features->point = is_a ? po_transform_point(&to_other, po_rows_of(a->centre).v) : po_rows_of(b->centre).v;
    return true;
}

#endif
#endif
