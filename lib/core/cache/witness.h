/* What the yes-or-no test keeps of bodies that overlap: three points of A - B, in a cache's hints. With the
 * difference of the bodies' centres they make a tetrahedron in A - B, and if that holds the origin, the
 * bodies meet. That is a proof whatever the hints are, so there is no checksum. Unlike a common point, the
 * tetrahedron moves with both bodies, and needs no scan of either. One pair at a time. */
#ifndef PO_CORE_CACHE_WITNESS_H
#define PO_CORE_CACHE_WITNESS_H

#include "core/cache/format.h"
#include "core/gjk/gjk.h"

#if PO_LANES == 1

/* The origin's barycentric weights are the triple products of the opposite faces. This is true only if all
 * have one sign, by more than their rounding. */
PO_INLINE bool po_holds_origin(po_vec a, po_vec b, po_vec c, po_vec d)
{
    const po_vec ab = po_cross(a, b), cd = po_cross(c, d);
    const double of_a = po_dot(b, cd), of_b = -po_dot(a, cd), of_c = po_dot(d, ab), of_d = -po_dot(c, ab);
    const double longest = po_max(po_max(po_norm1(a), po_norm1(b)), po_max(po_norm1(c), po_norm1(d)));
    const double least = po_min(po_min(of_a, of_b), po_min(of_c, of_d)),
                 most = po_max(po_max(of_a, of_b), po_max(of_c, of_d));
    return po_max(least, -most) > PO_POSITION_ERROR * longest * longest * longest;
}

/* Whether the bodies still meet by the job's cache, which may be null. A contact's portal (gjk/ray_cast.h)
 * is such a triangle too, if the overlap is shallow. */
PO_INLINE bool po_validate_witness(const po_job *job, const po_pairs *pair)
{
    PO_GLOBAL uint32_t *const hints = po_cache_hints(job->cache);
    return hints && hints[0] != hints[1] &&
           po_holds_origin(po_support_of_hint(pair, &hints, 0).point,
                           po_support_of_hint(pair, &hints, 1).point,
                           po_support_of_hint(pair, &hints, 2).point, po_centre_difference(pair));
}

/* Whether GJK's tetrahedron proves that the bodies meet. If so, it stores a face of it that holds the origin
 * together with the centres' difference; but a cache that holds a contact keeps its portal. */
PO_INLINE bool po_store_witness(const po_job *job, const po_pairs *pair, const po_simplex *simplex)
{
    const po_support_point *c = simplex->vertex;
    if (simplex->count < 4 || !po_holds_origin(c[0].point, c[1].point, c[2].point, c[3].point))
        return false;
    if (!job->cache || po_cache_kind(job) != PO_CACHE_EMPTY)
        return true;
    const po_vec centre = po_centre_difference(pair);
    for (int left_out = 3; left_out >= 0; --left_out) {
        const po_support_point *face[3] = {&c[(left_out + 1) % 4], &c[(left_out + 2) % 4],
                                           &c[(left_out + 3) % 4]};
        if (po_holds_origin(face[0]->point, face[1]->point, face[2]->point, centre)) {
            for (int k = 0; k < 3; ++k)
                po_cache_hints(job->cache)[k] = po_hint_of(face[k]->id);
            break;
        }
    }
    return true;
}

#endif
#endif
