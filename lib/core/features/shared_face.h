/* The manifold of bodies that only touch: the face, segment or point that they share. One pair at a time.
 *
 * That set lies in the plane through the contact's point, across its normal. So a large square in that plane
 * is clipped by the bodies' planes, as by Sutherland and Hodgman, but driven by its vertices:
 *
 * 1. Take a vertex that is not yet accepted, and the plane of either body that it is highest above.
 * 2. If the height is within the tolerance, accept the vertex. Else clip by that plane, going along the
 *    polygon both ways from the vertex.
 *
 * A plane that is flush with the square would cut it anywhere, by rounding. It is never the highest plane of
 * a vertex that fails, so a face may be several that are flush.
 *
 * But rounding moves a cut without bound where the plane is at a low angle to the polygon or to an edge of
 * it, and a segment has no width to spare. So there are two rounds. The first has the planes moved out by
 * less than the accuracy: its polygon holds all that the bodies share, and is already a right answer. The
 * second only trims that margin off, and leaves it on wherever a cut would take more. */
#ifndef PO_CORE_FEATURES_SHARED_FACE_H
#define PO_CORE_FEATURES_SHARED_FACE_H

#include "core/features/manifold.h"
#include "core/overlap/duality.h"

#if PO_LANES == 1

/* A polygon, anticlockwise round the normal, in a ring buffer. Its first `pending` vertices have not been
 * accepted yet. */
typedef struct po_section {
    PO_SCRATCH po_row *ring;
    po_index capacity, head, count, pending;
    po_vec normal;
    po_vec inner;               /* The contact's point, which no clip may cut off. */
    double noise;               /* Heights that differ by less are the same. */
    double limit;               /* The greatest height that is accepted. */
    double min_level;           /* The least height at which a plane cuts. */
    double max_loss, min_slope; /* See po_is_trim. */
} po_section;

/* The face that a point is highest above, if it is within a few tolerances of them all. Else one that it
 * fails. */
PO_INLINE int32_t po_highest_face(po_shape_ref shape, po_vec point, double tolerance)
{
    const int32_t face = po_nearest_plane(shape, po_lane_of(point, 0));
    const po_rows plane = po_rows_of(po_planes_of(shape)[face]);
    return po_map_may_miss(shape, po_height(plane, point), -po_height(plane, po_rows_of(shape->centre).v),
                           PO_MIN_PATCH_WIDTH * tolerance)
               ? po_highest_of_all(shape, point.x, point.y, point.z)
               : face;
}

/* The plane of either body that a point is highest above. */
PO_INLINE po_rows po_highest_of_both(const po_pairs *pair, po_vec point)
{
    const double tolerance = po_tolerance(&pair->frame);
    const int32_t face_of_a = po_highest_face(pair->a[0], po_point_in_a(&pair->frame, point),
                                              tolerance / pair->frame.ratio),
                  face_of_b = po_highest_face(pair->b[0], point, tolerance);
    const po_rows of_a = po_plane_in_frame(pair, po_plane_id(face_of_a, PO_FROM_A)),
                  of_b = po_plane_in_frame(pair, po_plane_id(face_of_b, PO_FROM_B));
    return po_height(of_a, point) > po_height(of_b, point) ? of_a : of_b;
}

/* Where vertex i is, for i from -1 to the capacity. */
PO_INLINE po_index po_ring_slot(const po_section *s, po_index i)
{
    const po_index slot = s->head + i;
    return slot < 0 ? slot + s->capacity : slot >= s->capacity ? slot - s->capacity : slot;
}

PO_INLINE po_vec po_section_vertex(const po_section *s, po_index i)
{
    return po_rows_of(s->ring[po_ring_slot(s, i)]).v;
}

PO_INLINE void po_push_vertex(po_section *s, po_vec vertex)
{
    s->head = po_ring_slot(s, -1);
    s->ring[s->head] = po_lane_of(vertex, 0);
    ++s->count;
    ++s->pending;
}

/* The first vertex becomes the last. */
PO_INLINE void po_accept_vertex(po_section *s)
{
    s->ring[po_ring_slot(s, s->count)] = po_lane_of(po_section_vertex(s, 0), 0);
    s->head = po_ring_slot(s, 1);
    --s->pending;
}

/* Moves the kept end of an edge to where that rises through the level. False if it is there but for rounding:
 * that is why an edge on a face leaves a segment, and not a sliver. */
PO_INLINE bool po_cut_edge(const po_section *s, po_rows plane, double level, po_vec lost, po_vec *kept)
{
    const double below = level - po_height(plane, *kept), above = po_height(plane, lost) - level;
    if (below > s->noise)
        *kept = po_lerp(*kept, lost, below / (below + above));
    return below > s->noise;
}

/* Whether a cut from p to q takes only a narrow margin: its plane is not nearly flush, and no vertex that it
 * loses, those outside [first, end), lies far beyond its ends. Lengths along the cut are taken times the
 * plane's slope, which makes them comparable with heights. */
PO_INLINE bool po_is_trim(const po_section *s, po_index first, po_index end, po_rows plane, po_vec p,
                          po_vec q)
{
    const po_vec along = po_cross(s->normal, plane.v);
    const double middle = 0.5 * po_dot(along, po_add(p, q)), extent = 0.5 * fabs(po_dot(along, po_sub(p, q)));
    double farthest = 0;
    for (po_index i = end - s->count; i < first; ++i) {
        const po_vec lost = po_section_vertex(s, i < 0 ? i + s->count : i);
        farthest = po_max(farthest, fabs(po_dot(along, lost) - middle));
    }
    return farthest - extent <= s->max_loss && po_length(along) >= s->min_slope;
}

/* By a plane that the first vertex fails. If that would take too much, it accepts the vertices instead. */
PO_INLINE void po_clip_section(po_section *s, po_rows plane)
{
    const double level = po_max(po_height(plane, s->inner), s->min_level);
    po_index first = 1, end = s->count;
    while (first < end && po_height(plane, po_section_vertex(s, first)) > level + s->noise)
        ++first;
    while (first < end && po_height(plane, po_section_vertex(s, end - 1)) > level + s->noise)
        --end;
    if (first < end) {
        po_vec ahead = po_section_vertex(s, first), behind = po_section_vertex(s, end - 1);
        const bool cuts_ahead = po_cut_edge(s, plane, level, po_section_vertex(s, first - 1), &ahead),
                   cuts_behind = po_cut_edge(s, plane, level, po_section_vertex(s, end % s->count), &behind);
        if (po_is_trim(s, first, end, plane, ahead, behind)) {
            s->head = po_ring_slot(s, first);
            s->count = end - first;
            s->pending = s->pending < first ? 0 : (s->pending < end ? s->pending : end) - first;
            if (cuts_ahead)
                po_push_vertex(s, ahead);
            if (cuts_behind)
                po_push_vertex(s, behind);
            return;
        }
    }
    while (first-- > 0 && s->pending > 0)
        po_accept_vertex(s);
}

/* The first round's start: a square that holds the smaller body's section. */
PO_INLINE po_section po_first_section(const po_polytope *p, const po_pairs *pair, po_vec point,
                                      const po_manifold *f)
{
    const double reach = 2 * po_overlap_reach(&pair->frame), tolerance = po_tolerance(&pair->frame);
    const double level =
        po_max(po_height(po_highest_of_both(pair, point), point), 0) + PO_FLUSH_HEIGHT * tolerance;
    po_section s = {.ring = p->points,
                    .capacity = p->capacity,
                    .normal = f->normal,
                    .inner = point,
                    .noise = PO_MIN_PROGRESS * tolerance,
                    .limit = level + PO_FLUSH_BAND * tolerance,
                    .min_level = level,
                    .max_loss = PO_HUGE};
    for (int k = 3; k >= 0; --k)
        po_push_vertex(&s, po_add_scaled(po_add_scaled(point, k == 1 || k == 2 ? reach : -reach, f->u),
                                         k < 2 ? -reach : reach, f->v));
    return s;
}

/* Starts the second round, in which the edges that the first has made fail. */
PO_INLINE void po_reopen_section(po_section *s, const po_pairs *pair)
{
    const double tolerance = po_tolerance(&pair->frame);
    s->pending = s->count;
    s->limit = s->min_level - PO_FLUSH_BAND * tolerance;
    s->min_level = 0;
    s->max_loss = PO_MAX_TRIM * tolerance;
    /* The faces at a razor's rim must still trim. They slope by about its thickness over its radius. */
    s->min_slope = po_min(PO_FLUSH_HEIGHT * tolerance / (PO_MAX_MARGIN * po_overlap_reach(&pair->frame)),
                          0.25 * po_min(pair->a[0]->centre.w, pair->b[0]->centre.w));
}

/* One round. False for lack of room. */
PO_INLINE bool po_clip_by_bodies(po_section *s, const po_pairs *pair)
{
    /* Each plane clips once, unless rounding has made the polygon concave. */
    int32_t clips_left = po_ample_capacity(pair->a[0]->planes.count, pair->b[0]->planes.count) / 2;
    while (s->pending > 0) {
        const po_vec vertex = po_section_vertex(s, 0);
        const po_rows plane = po_highest_of_both(pair, vertex);
        if (po_height(plane, vertex) <= s->limit) {
            po_accept_vertex(s);
        } else if (s->count == s->capacity) {
            return false;
        } else if (clips_left-- > 0) {
            po_clip_section(s, plane);
        } else {
            PO_CAP_REACHED();
            s->head = po_ring_slot(s, s->pending);
            s->count -= s->pending;
            s->pending = 0;
        }
    }
    return true;
}

/* Moves the polygon to the ring's start, from another first vertex if it has wrapped round. */
PO_INLINE void po_unwrap_section(po_section *s)
{
    const po_index wrapped = s->head + s->count > s->capacity ? s->head + s->count - s->capacity : 0;
    for (po_index i = wrapped; i < s->count; ++i)
        s->ring[i] = po_lane_of(po_section_vertex(s, i - wrapped), 0);
    s->head = 0;
}

/* The area, from a fan about the first vertex. Sets the manifold's centre and second moments. */
PO_INLINE double po_measure_section(const po_section *s, po_manifold *f)
{
    const po_vec apex = po_section_vertex(s, 0);
    po_moments moments = {0, 0, 0, 0, 0, 0};
    for (po_index i = 2; i < s->count; ++i) {
        const po_vec corners[3] = {apex, po_section_vertex(s, i - 1), po_section_vertex(s, i)};
        po_add_moments(&moments, f, apex, corners, 1);
    }
    if (moments.area > 0)
        po_centre_moments(moments, apex, f);
    return po_max(moments.area, 0);
}

/* For features that are PO_TOUCHING. It gives them the shared face's area, and its centroid or the segment's
 * middle as their point. Where the bodies share only that point, the manifold has none. False for lack of
 * room, with the features as they were. */
PO_NOINLINE bool po_find_shared_face(const po_polytope *p, const po_pairs *pair, po_features *features,
                                     po_manifold *f)
{
    *f = po_empty_manifold(features->normal);
    po_section s = po_first_section(p, pair, features->point, f);
    if (!po_clip_by_bodies(&s, pair))
        return false;
    po_reopen_section(&s, pair);
    if (!po_clip_by_bodies(&s, pair))
        return false;
    po_unwrap_section(&s);
    /* The vertex that is farthest from the point comes first, as it is an end of a segment. */
    for (po_index i = 0; i < s.count; ++i)
        s.ring[i].w = po_length(po_sub(po_section_vertex(&s, i), features->point));
    po_reduce_points(s.ring, s.count, po_tolerance(&pair->frame), f);
    if (f->count < 2) {
        f->count = 0;
        return true;
    }
    for (int32_t i = 0; i < f->count; ++i)
        f->points[i].w = 0;
    f->centre = po_lerp(po_rows_of(f->points[0]).v, po_rows_of(f->points[1]).v, 0.5);
    features->area = f->count > 2 ? po_measure_section(&s, f) : 0;
    features->point = f->centre;
    return true;
}

#endif
#endif
