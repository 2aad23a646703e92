/* libFuzzer's entry point for the hull builder. The oracle's own hull of the same points judges it. */
#include "input.h"
#include "properties/trial.h"

enum { MOST_POINTS = 64 };

/* Any doubles; or lattice points, each perhaps a few roundings off, squashed and turned. */
static size_t take_points(input *in, double *xyz)
{
    const uint8_t mode = take_byte(in);
    dice d = dice_for(take_byte(in), 0);
    const quat turn = mode & 1 ? draw_rotation(&d) : (quat){1, {0, 0, 0}};
    const real noise = ldexpl(1, -(take_byte(in) % 64)), thin = ldexpl(1, -(take_byte(in) % 48));
    const vec shift = times(mode & 2 ? ldexpl(1, mode / 8) : 0, draw_direction(&d));
    size_t count = 0;
    for (; count < MOST_POINTS && in->left > 0; ++count) {
        double *p = memset(&xyz[3 * count], 0, 3 * sizeof *p);
        if (mode % 8 == 7) {
            flip_bits(in, p, 3 * sizeof *p);
            continue;
        }
        for (int k = 0; k < 3; ++k) {
            const uint8_t byte = take_byte(in);
            p[k] = (double)(byte % 8 + noise * (byte >> 3));
        }
        vec_store(plus(shift, rotate(turn, (vec){p[0], mode & 4 ? thin * p[1] : p[1], thin * p[2]})), p);
    }
    return count;
}

/* As a part of the radius. */
static real inscribed_radius(const body *b)
{
    region r = region_create(b->plane_count);
    for (size_t i = 0; i < b->plane_count; ++i)
        region_add(&r, (plane){b->planes[i].normal, b->planes[i].offset / b->radius});
    const real radius = region_largest_ball(&r).radius;
    free(r.planes);
    return radius;
}

/* The shape's overlap with itself is the shape. */
static void judge(const body *exact, const po_shape *shape)
{
    const po_pose pose = {{0, 0, 0}, {1, 0, 0, 0}, 1};
    oracle o = oracle_create(exact, &pose, exact, &pose);
    po_contact contact;
    po_collide(shape, &pose, shape, &pose, NULL, &contact);
    const char *fault = oracle_judge_contact(&o, &contact, false);
    if (fault) {
        print_beside_oracle(&o, &contact, 1);
        fflush(stdout);
    }
    stop_at(fault);
    stop_at(oracle_admits_volume(&o, po_shape_volume(shape) / powl(o.unit, 3), 0) ? NULL
                                                                                  : "the shape's volume");
    oracle_release(&o);
}

/* The other makers of shapes, on what the builder gives them. */
static void derive(const po_shape *shape, const double cut[4])
{
    double planes[4 * 2 * MOST_POINTS];
    po_shape *made[6] = {0};
    po_mass_properties mass;
    if (po_shape_planes(shape, planes, 2 * (size_t)MOST_POINTS) != PO_OK ||
        po_shape_mass_properties(shape, &mass) != PO_OK)
        stop_at("the shape cannot be read back");
    po_shape_from_half_spaces(planes, po_shape_face_count(shape), NULL, &made[0]);
    po_shape_cut(shape, cut, &made[1], &made[2]);
    po_shape_to_principal_frame(shape, &made[3], NULL);
    po_shape_simplify(shape, 6, &made[4], NULL);
    po_shape_merge_faces(shape, mass.inscribed_radius / 100, &made[5], NULL);
    for (int i = 0; i < 6; ++i)
        po_shape_destroy(made[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    double xyz[3 * MOST_POINTS];
    const size_t count = take_points(&(input){data, size}, xyz);
    po_shape *shape;
    side_effect();
    const po_status status = po_shape_from_points(xyz, count, NULL, &shape);
    if ((status == PO_OK) != (shape != NULL))
        stop_at("the status and the shape disagree");
    if (shape && size % 8 == 0) /* They take far longer than the builder. */
        derive(shape, (double[]){1, 0, 0, xyz[0]});
    if (shape)
        stop_at(side_effect());
    if (shape || status == PO_ERROR_FLAT) {
        body exact = body_from_points(xyz, count);
        const real thickness = exact.plane_count >= 4 ? inscribed_radius(&exact) : 0;
        if (shape ? thickness < 0.1 * ACCURACY : thickness > ACCURACY)
            stop_at(shape ? "flat points gave a shape" : "called flat, but it is not");
        if (shape)
            judge(&exact, shape);
        body_release(&exact);
    }
    po_shape_destroy(shape);
    return 0;
}
