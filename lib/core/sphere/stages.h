/* The stages for pairs whose A is a sphere. They take the place of all those in pipeline.h.
 *
 * Against a half-space or a sphere the contact has a closed form (caps.h). Against a polyhedron, the hinted
 * stages end the common pairs (hints.h). For any other, the general stage finds the nearest point
 * (nearest.h), sums along the overlap's edges (boundary.h), and gets the depth by Newton's method. */
#ifndef PO_CORE_SPHERE_STAGES_H
#define PO_CORE_SPHERE_STAGES_H

#include "core/features/report.h"
#include "core/sphere/star_stage.h"

/* Writes every lane's contact. */
PO_INLINE void po_report_sphere(const po_job *const jobs[PO_LANES], const po_pairs *pairs,
                                const po_world *world, const po_sphere_contact *contact, bool with_depth)
{
    const int meeting = po_bits(world->valid & (contact->features.state != PO_SEPARATED));
    if (meeting) {
        po_report(jobs, pairs, world, &contact->features);
        const po_real depth =
            po_keep(contact->features.volume > 0, contact->depth + world->sunk) * world->unit;
        PO_EACH_LANE (i)
            jobs[i]->contact->depth = with_depth ? PO_LANE(depth, i) : 0;
    }
    PO_EACH_LANE_OF (i, PO_ALL_LANES & ~meeting)
        po_report_nothing(jobs[i]->contact,
                          PO_UNLIKELY(!PO_LANE(world->valid, i)) ? po_job_status(jobs[i]) : PO_OK);
}

PO_INLINE po_approach po_approach_to_half_space(const po_sphere *sphere)
{
    const po_approach approach = {po_vec_splat(0, 0, 1), sphere->centre.z};
    return approach;
}

/* Two spheres need no rotations: the frame has the world's axes, B's centre as its origin, and the larger
 * radius as its unit. Lanes that are apart or invalid get a harmless pair that is apart. */
PO_INLINE int po_stage_two_spheres(const po_job *const jobs[PO_LANES], bool with_depth)
{
    po_pairs pairs;
    po_world world;
    po_body a, b;
    const po_vec offset = po_load_bodies(jobs, &pairs, &world, &a, &b);
    const po_real r = a.size * a.radius, s = b.size * b.radius, reach = (1 + PO_TOLERANCE) * (r + s);
    const po_mask near = po_dot(offset, offset) <= reach * reach;
    po_sphere_contact contact = {po_no_features(), po_splat(0)};
    const po_matrix identity = {po_vec_splat(1, 0, 0), po_vec_splat(0, 1, 0), po_vec_splat(0, 0, 1)};
    world.rotation = identity;
    world.unit = po_max(r, s);
    world.sunk = po_splat(0);
    pairs.frame.a_to_b.offset = offset;
    if (po_any(near)) {
        const po_real per_unit = 1 / world.unit;
        pairs.frame.a_to_b.offset = po_select_vec(near, po_scale(per_unit, offset), po_vec_splat(0, 0, 4));
        const po_sphere sphere = {pairs.frame.a_to_b.offset, r * per_unit, po_splat(PO_TOLERANCE)};
        const po_approach approach = po_approach_to_sphere(&sphere, s * per_unit);
        contact = po_two_sphere_contact(&sphere, s * per_unit, &approach);
    }
    po_report_sphere(jobs, &pairs, &world, &contact, with_depth);
    return po_bits(world.valid);
}

/* Every B is of this kind: a half-space or a sphere. Returns the bits of the valid lanes. */
PO_INLINE int po_stage_round(const po_job *const jobs[PO_LANES], int kind, bool with_depth)
{
    if (kind == PO_SHAPE_SPHERE)
        return po_stage_two_spheres(jobs, with_depth);
    po_pairs pairs;
    po_world world;
    po_load_pairs(jobs, &pairs, &world);
    const po_sphere sphere = po_sphere_of(&pairs);
    const po_approach approach = po_approach_to_half_space(&sphere);
    const po_sphere_contact contact = po_cap_contact(&sphere, &approach);
    po_report_sphere(jobs, &pairs, &world, &contact, with_depth);
    return po_bits(world.valid);
}

/* Every B is a polyhedron, and every hint has a key of the stage that starts at `key`. Returns the bits of
 * the lanes that it finished, and may spoil the others' contacts. */
PO_INLINE int po_stage_hinted(const po_job *const jobs[PO_LANES], PO_GLOBAL uint32_t *const hints[PO_LANES],
                              int key, bool with_depth)
{
    po_pairs pairs;
    po_world world;
    po_load_pairs(jobs, &pairs, &world);
    const po_sphere sphere = po_sphere_of(&pairs);
    po_sphere_contact contact = {po_no_features(), po_splat(0)};
    po_mask hit = world.valid;
    if (key == PO_SPHERE_AXIS)
        hit &= po_try_sphere_axis(&pairs, &sphere, hints);
    else if (key == PO_SPHERE_CAP)
        hit &= po_try_cap(&pairs, &sphere, hints, &contact);
    else
        hit = po_try_star(&pairs, &sphere, hints, hit, key == PO_SPHERE_EDGE, with_depth, &contact);
    if (key >= PO_SPHERE_EDGE) { /* The others' numbers may be too large to scale. */
        contact.features.point = po_select_vec(hit, contact.features.point, po_vec_splat(0, 0, 0));
        contact.features.moment = po_select_vec(hit, contact.features.moment, po_vec_splat(0, 0, 0));
    }
    if (po_any(hit))
        po_report_sphere(jobs, &pairs, &world, &contact, with_depth);
    return po_bits(hit);
}

#if PO_LANES == 1

/* For any kind of B. */
PO_STEP po_nearest po_nearest_of_b(const po_pairs *pair, const po_sphere *sphere)
{
    const int kind = po_kind_of(pair->b[0]);
    if (kind == PO_SHAPE_POLYHEDRON)
        return po_find_nearest(pair->b[0], sphere->centre, sphere->tolerance);
    po_nearest nearest;
    nearest.approach = kind == PO_SHAPE_SPHERE ? po_approach_to_sphere(sphere, pair->b[0]->radius)
                                               : po_approach_to_half_space(sphere);
    nearest.point = po_scale(pair->b[0]->radius, nearest.approach.normal);
    return nearest;
}

/* A sphere and any polyhedron, given its nearest point. */
PO_INLINE po_sphere_contact po_solve_sphere(po_shape_ref shape, const po_sphere *sphere,
                                            const po_nearest *nearest, bool with_depth)
{
    const po_approach *approach = &nearest->approach;
    /* This is right if the sphere is apart, just touches, or is enclosed. */
    po_sphere_contact contact = po_cap_contact(sphere, approach);
    if (contact.features.state == PO_OVERLAPPING) {
        po_arc_walk walk;
        walk.shape = shape;
        walk.sphere = *sphere;
        walk.frame = po_polar_frame_of(sphere, approach);
        walk.shadow = 0;
        po_walk_overlap(&walk, approach);
        if (po_is_thin_sphere_overlap(&walk.sums, sphere)) {
            contact.features.state = PO_TOUCHING;
            contact.features.volume = contact.features.area = 0;
        } else {
            const po_polar_frame *frame = &walk.frame;
            walk.sums.moment = po_multiply_transposed(&frame->axes, walk.sums.moment);
            walk.sums.area = po_multiply_transposed(&frame->axes, walk.sums.area);
            contact.features =
                po_features_of_arcs(&walk.sums, frame->apex, frame->axes.z, frame->level, sphere);
            /* Rounding can put the centroid of a very slender overlap beside it. */
            if (!po_holds_point(shape, contact.features.point, sphere->tolerance))
                contact.features.point =
                    po_find_nearest(shape, contact.features.point, sphere->tolerance).point;
        }
        po_nearest last = *nearest;
        if (with_depth && contact.features.area > 0)
            contact.depth =
                po_max_double(po_sphere_exit(shape, sphere, po_negate(contact.features.normal), &last), 0);
    }
    if (contact.features.state == PO_TOUCHING && approach->height > 0)
        contact.features.point = nearest->point;
    else if (contact.features.state == PO_TOUCHING)
        contact.features.point = sphere->centre;
    return contact;
}

/* The patch of a contact with an area. A sphere rolls on one point, so the manifold gets none but the
 * contact's own. A disc of area A has the second moment A^2 / (4 pi) about any diameter. */
PO_STEP po_manifold po_sphere_manifold(const po_pairs *pair, const po_sphere *sphere,
                                       const po_approach *approach, const po_sphere_contact *contact)
{
    const po_features *features = &contact->features;
    const po_matrix axes = po_ray_of(features->normal, 0).axes;
    const po_row point = {features->point.x, features->point.y, features->point.z, contact->depth};
    po_manifold manifold;
    manifold.u = axes.x;
    manifold.v = axes.y;
    manifold.centre = features->point;
    manifold.uu = manifold.vv = features->area * features->area / (4 * PO_PI);
    manifold.uv = 0;
    manifold.points[0] = point;
    manifold.inward = po_vec_of(0, 0, 0);
    manifold.count = 1;
    if (po_kind_of(pair->b[0]) != PO_SHAPE_POLYHEDRON)
        return manifold;

    po_shadow shadow = {0, 0, 0, 0, 0, 0};
    po_arc_walk walk;
    walk.shape = pair->b[0];
    walk.sphere = *sphere;
    const po_polar_frame frame = {axes, features->point, 0, 1 / sphere->radius};
    walk.frame = frame;
    walk.shadow = &shadow;
    po_walk_overlap(&walk, approach);
    /* The flat faces look against the normal, so the shadow's integrals are negative. */
    const double r = sphere->radius, fourth = r * r * r * r, inverse = -1 / (fabs(shadow.area) + PO_TINY);
    const double x = shadow.x * inverse, y = shadow.y * inverse;
    manifold.centre = po_add_scaled(po_add_scaled(features->point, r * x, axes.x), r * y, axes.y);
    manifold.uu = fourth * (x * shadow.x - shadow.xx);
    manifold.uv = fourth * (x * shadow.y - shadow.xy);
    manifold.vv = fourth * (y * shadow.y - shadow.yy);
    return manifold;
}

/* Any pair with a sphere, with no hint. `patch` may be null. */
PO_INLINE po_status po_stage_general(const po_job *job, bool with_depth, PO_GLOBAL po_patch *patch)
{
    po_pairs pair;
    po_world world;
    po_load_pairs(&job, &pair, &world);
    const po_sphere sphere = po_sphere_of(&pair);
    const po_nearest nearest = po_nearest_of_b(&pair, &sphere);
    po_sphere_contact contact;
    if (po_kind_of(job->b) == PO_SHAPE_POLYHEDRON)
        contact = po_solve_sphere(job->b, &sphere, &nearest, with_depth);
    else if (po_kind_of(job->b) == PO_SHAPE_SPHERE)
        contact = po_two_sphere_contact(&sphere, job->b->radius, &nearest.approach);
    else
        contact = po_cap_contact(&sphere, &nearest.approach);
    po_report_sphere(&job, &pair, &world, &contact, with_depth);
    if (patch && world.valid && contact.features.state != PO_SEPARATED) {
        po_manifold manifold;
        manifold.count = 0;
        contact.depth += world.sunk;
        if (contact.features.area > 0)
            manifold = po_sphere_manifold(&pair, &sphere, &nearest.approach, &contact);
        po_report_patch(&pair, &world, &manifold, job->contact, patch);
    }
    return (po_status)job->contact->status;
}

/* A pair with a polyhedron tries its hint, and then a fresh one; a back end with lanes takes the same route.
 * One call of the stage serves both tries, so it is compiled once. False if the general stage is needed. */
PO_INLINE bool po_try_hints(const po_job *job, PO_GLOBAL uint32_t *hint, bool with_depth)
{
    for (int fresh = po_sphere_key(hint) == PO_SPHERE_UNKNOWN; fresh < 2; ++fresh) {
        if (fresh) {
            po_pairs pair;
            po_world world;
            po_load_pairs(&job, &pair, &world);
            const po_sphere sphere = po_sphere_of(&pair);
            po_report_nothing(job->contact, PO_OK);
            if (!world.valid || po_guess_sphere_hint(job->b, &sphere, hint))
                return world.valid;
        }
        const int key = po_sphere_key(hint);
        const int stage = key >= PO_SPHERE_VERTEX ? PO_SPHERE_VERTEX : po_min_int(key, PO_SPHERE_EDGE);
        if (key == PO_SPHERE_GENERAL)
            return false;
        if (po_stage_hinted(&job, &hint, stage, with_depth))
            return true;
    }
    return false;
}

/* The gap is the centre's less the radius, also where that is negative. */
PO_STEP po_status po_sphere_distance(const po_job *job, PO_GLOBAL po_separation *separation)
{
    po_pairs pair;
    po_world world;
    po_load_pairs(&job, &pair, &world);
    if (!world.valid)
        return po_job_status(job);
    const po_sphere sphere = po_sphere_of(&pair);
    const po_nearest nearest = po_nearest_of_b(&pair, &sphere);
    const po_approach approach = nearest.approach;
    /* The best direction can pass to one side of the nearest point, which costs only the square of that. */
    const po_vec aside =
        po_sub(nearest.point, po_add_scaled(sphere.centre, -approach.height, approach.normal));
    const bool counts =
        po_norm1(aside) > PO_GJK_CONTACT * sphere.tolerance + PO_ROTATION_ERROR * fabs(approach.height);
    const po_gap gap = {
        approach.height - sphere.radius, po_negate(approach.normal),
        po_add_scaled(po_add_scaled(sphere.centre, -sphere.radius, approach.normal), counts, aside)};
    po_report_gap(&job, &pair, &world, &gap, &separation);
    return PO_OK;
}

PO_STEP po_status po_sphere_meets(const po_job *job, int *meets)
{
    po_pairs pair;
    po_world world;
    po_load_pairs(&job, &pair, &world);
    if (!world.valid)
        return po_job_status(job);
    const po_sphere sphere = po_sphere_of(&pair);
    *meets = !po_is_clear(&sphere, po_nearest_of_b(&pair, &sphere).approach.height);
    return PO_OK;
}

#endif
#endif
