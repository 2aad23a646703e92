/* libFuzzer's entry point for po_compound_from_surface(). It is given some of the triangles of voxels, and
 * any more, with any options; then probes move over the wall. */
#include <math.h>

#include "input.h"
#include "mesh/meshes.h"
#include "polyoverlap/polyoverlap.h"

enum { MAX_CHANGES = 12, PROBES = 6 };

static void take_point(input *in, double point[3])
{
    for (int k = 0; k < 3; ++k)
        point[k] = take_byte(in) % 16 / 4.0 - 0.5;
}

static void change_mesh(input *in, soup *s)
{
    for (int left = take_byte(in) % MAX_CHANGES; left > 0 && s->count > 0; --left) {
        const int kind = take_byte(in) % 4;
        double(*triangle)[3] = s->corners[(size_t)take_byte(in) % s->count], corners[3][3];
        memcpy(corners, triangle, sizeof corners);
        const int steps = take_byte(in) - 128;
        if (kind == 0) {
            memmove(triangle, s->corners[--s->count], sizeof corners);
        } else if (kind == 1) {
            triangle[0][left % 3] += ldexp(steps, -6 - take_byte(in) % 56);
        } else {
            take_point(in, corners[left % 3]);
            add_triangle(s, corners[0], corners[kind - 1], corners[4 - kind]);
        }
    }
}

static void check_pair(const po_compound_pair *pair, size_t last_count, size_t triangles)
{
    for (size_t i = 0; i < pair->contact_count; ++i) {
        const po_contact *c = &pair->contacts[i];
        double sum = c->volume + c->area + c->depth, square = 0;
        for (int k = 0; k < 3; ++k) {
            sum += c->point[k] + c->moment[k];
            square += c->normal[k] * c->normal[k];
        }
        stop_at(!isfinite(sum) || c->volume < 0 || c->depth < 0 ? "a number is negative or not finite"
                                                                : NULL);
        stop_at(!(fabs(square - 1) < 1e-9) ? "the normal is no unit vector" : NULL);
        stop_at(po_compound_pair_group_volume(pair, i) < c->volume ? "a group is smaller than its patch"
                                                                   : NULL);
        stop_at(po_compound_pair_parts(pair, i).a >= triangles ? "there is no such triangle" : NULL);
        stop_at(pair->previous[i] >= (int32_t)last_count ? "there was no such contact" : NULL);
    }
}

/* The greatest difference between two pairs' total volumes and area vectors. */
static double difference(const po_compound_pair *first, const po_compound_pair *second)
{
    double sums[4] = {0};
    for (size_t i = 0; i < first->contact_count + second->contact_count; ++i) {
        const bool is_first = i < first->contact_count;
        const po_contact *c = is_first ? &first->contacts[i] : &second->contacts[i - first->contact_count];
        for (int k = 0; k < 4; ++k)
            sums[k] += (is_first ? 1 : -1) * (k < 3 ? c->area * c->normal[k] : c->volume);
    }
    return fmax(fmax(fabs(sums[0]), fabs(sums[1])), fmax(fabs(sums[2]), fabs(sums[3])));
}

/* A pair that has a past must agree with a new one. */
static void probe_wall(input *in, const po_compound *wall, size_t triangles, bool with_sphere)
{
    const po_pose origin = PO_POSE_IDENTITY;
    po_shape *probe;
    po_compound_pair pair = {0};
    stop_at((with_sphere ? po_shape_sphere(0.5, &probe) : po_shape_box(1, 1, 1, &probe)) != PO_OK ? "no probe"
                                                                                                  : NULL);
    po_pose pose = {
        {0}, {1, take_byte(in) % 3 * 0.3, take_byte(in) % 2 * 0.2, 0}, (1 + take_byte(in) % 4) / 4.0};
    for (int i = 0; i < PROBES; ++i) {
        if (i % 2 == 0)
            take_point(in, pose.position);
        else
            pose.position[i % 3] += ldexp(1, -take_byte(in) % 48 - 4);
        po_compound_pair fresh = {0};
        const size_t last_count = pair.contact_count;
        stop_at(po_compound_collide_shape(wall, &origin, probe, &pose, &pair) != PO_OK ||
                        po_compound_collide_shape(wall, &origin, probe, &pose, &fresh) != PO_OK
                    ? "a probe failed"
                    : NULL);
        check_pair(&pair, last_count, triangles);
        stop_at(difference(&pair, &fresh) > 1e-8 ? "the past changes the overlap" : NULL);
        po_compound_pair_release(&fresh);
    }
    po_compound_pair_release(&pair);
    po_shape_destroy(probe);
}

/* The wall's surface must be closed. A gap in it would put all that is straight under it into the wall. */
static void probe_space_below(const po_compound *wall)
{
    const po_pose origin = PO_POSE_IDENTITY;
    po_shape *probe;
    stop_at(po_shape_sphere(0.5, &probe) != PO_OK ? "no probe" : NULL);
    for (int i = 0; i < 64; ++i) {
        po_compound_pair pair = {0};
        const po_pose pose = {{i / 16.0 - 0.5, i * 27 % 64 / 16.0 - 0.5, -100}, {1, 0, 0, 0}, 1};
        stop_at(po_compound_collide_shape(wall, &origin, probe, &pose, &pair) != PO_OK ||
                        pair.contact_count > 0
                    ? "the surface has a gap"
                    : NULL);
        po_compound_pair_release(&pair);
    }
    po_shape_destroy(probe);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    input in = {data, size};
    uint32_t bits = 1;
    flip_bits(&in, &bits, sizeof bits);
    const int choice = take_byte(&in);
    soup s = {0};
    add_voxels(&s, 3, bits, choice & 4);
    change_mesh(&in, &s);
    po_mesh_options options = {sizeof options, .side = (uint64_t)choice % 4,
                               .crease_angle = (choice >> 3) % 4};
    take_point(&in, options.free_point);
    const po_mesh mesh = soup_mesh(&s);
    po_compound *wall;
    const po_status status =
        po_compound_from_surface(&mesh, (1 + take_byte(&in) % 32) / 16.0, &options, &wall);
    stop_at((status == PO_OK) != (wall != NULL) ? "the status and the result disagree" : NULL);
    if (wall) {
        const po_mesh *surface = po_compound_wall_surface(wall);
        for (size_t i = 0; i < 3 * surface->vertex_count; ++i)
            stop_at(!isfinite(surface->xyz[i]) ? "a vertex is not finite" : NULL);
        probe_wall(&in, wall, s.count, choice & 32);
        probe_space_below(wall);
    }
    po_compound_destroy(wall);
    soup_release(&s);
    return 0;
}
