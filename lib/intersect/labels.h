/* Which faces of the bodies a face of the overlap lies in. Nearness alone does not tell: on a sliver, planes
 * that look the other way, or across it, are within the tolerance too. */
#ifndef PO_INTERSECT_LABELS_H
#define PO_INTERSECT_LABELS_H

#include "core/features/surface.h"
#include "overlap_frame.h"

/* The cosine of 2.5 degrees. Planes that meet at more than that share only a strip about the tolerance wide.
 */
#define PO_SHARED_COSINE 0.999

typedef struct po_label {
    int32_t face; /* Or PO_NO_FACE. */
    double cosine;
} po_label;

typedef struct po_label_search {
    const po_pairs *pair;
    int32_t body;
    po_vec point, normal;
    double tolerance;
    po_label best;
    int32_t near_count;
} po_label_search;

static inline void po_try_labels(po_label_search *s, const po_shape *shape, po_span span)
{
    for (int32_t i = 0; i < span.count; ++i) {
        const int32_t face = po_span_row(span, i);
        if (face >= shape->planes.count)
            continue;
        const po_rows plane = po_plane_in_frame(s->pair, po_plane_id(face, s->body));
        if (po_height(plane, s->point) < -s->tolerance)
            continue;
        ++s->near_count;
        if (po_dot(plane.v, s->normal) > s->best.cosine)
            s->best = (po_label){face, po_dot(plane.v, s->normal)};
    }
}

/* Of a body's planes that are within `tolerance` of a point of the overlap, the one that looks most nearly
 * along the unit normal. At the tip of a cone with very many sides, the best of some that look that way. */
static inline po_label po_best_label(const po_pairs *pair, int32_t body, po_vec point, po_vec normal,
                                     double tolerance)
{
    enum { ENOUGH_PLANES = 256 };
    const po_shape *shape = body == PO_FROM_B ? pair->b[0] : pair->a[0];
    const po_row own = po_lane_of(body == PO_FROM_B ? point : po_point_in_a(&pair->frame, point), 0);
    po_span span =
        po_is_mapped(&shape->planes) ? po_planes_near(shape, own) : po_whole_span(shape, &shape->planes);
    po_label_search s = {pair, body, point, normal, tolerance, {PO_NO_FACE, -2}, 0};
    po_try_labels(&s, shape, span);
    if (po_is_crowded(span)) {
        const double threshold = -tolerance / (body == PO_FROM_B ? 1 : pair->frame.ratio);
        po_obb_search search;
        po_begin_obb_search(&search, shape, &shape->planes, po_from_centre(shape, own));
        while ((s.near_count < ENOUGH_PLANES || s.best.cosine <= 0) &&
               po_next_leaf(&search, threshold, &span))
            po_try_labels(&s, shape, span);
    }
    return s.best;
}

/* The face of this body that is flush with a face of the other, given that one's middle; or PO_NO_FACE. */
static inline int32_t po_flush_face(const po_pairs *pair, int32_t body, po_vec middle, po_vec normal)
{
    const po_label label = po_best_label(pair, body, middle, normal, po_tolerance(&pair->frame));
    return label.cosine > PO_SHARED_COSINE ? label.face : PO_NO_FACE;
}

/* `labels` are a face of each body, of which one may be PO_NO_FACE. */
static inline po_rows po_labelled_plane(const po_pairs *pair, const int32_t labels[2])
{
    const int32_t body = labels[PO_FROM_A] == PO_NO_FACE;
    return po_plane_in_frame(pair, po_plane_id(labels[body], body));
}

static inline bool po_lies_in(const po_overlap_frame *traced, po_rows plane, po_vec corner)
{
    return fabs(po_height(plane, corner)) <=
           po_max(1.5 * po_tolerance(&traced->pair.frame), po_weld_tolerance(traced));
}

#endif
