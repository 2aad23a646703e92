/* Ear clipping (Meisters 1975): a convex corner whose triangle holds no reflex corner can be cut off.
 *
 * A quadrilateral that is not flat has two surfaces. It gets the one that bulges out of the body, so that a
 * convex block stays convex when its coordinates are rounded. */
#include "triangulate.h"

#include "core/math/vector.h"

/* Ear clipping may take cubic time. After this many tests of a corner the rest of a polygon becomes a fan,
 * which bounds the same solid. Polygons with several thousand reflex corners stay under it. */
#define MAX_TESTS_A_CORNER 20000

typedef struct polygon_corner {
    uint32_t vertex, previous, next;
} polygon_corner;

typedef struct clipper {
    const double *xyz;
    po_list *triangles;
    po_list ring;   /* polygon_corner. */
    po_list reflex; /* uint32_t: the corners that were not convex at the start. */
    po_vec normal;
} clipper;

static po_vec point_of(const double *xyz, uint32_t corner)
{
    return po_vec_at(xyz + 3 * (size_t)(corner & ~LAST_CORNER));
}

static bool same_point(po_vec a, po_vec b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool add_triangle(clipper *c, uint32_t first, uint32_t second, uint32_t third)
{
    const po_vec a = point_of(c->xyz, first), b = point_of(c->xyz, second), d = point_of(c->xyz, third);
    if (same_point(a, b) || same_point(b, d) || same_point(d, a))
        return true;
    uint32_t *added = po_list_add(c->triangles, sizeof(uint32_t[3]));
    if (!added)
        return false;
    added[0] = first & ~LAST_CORNER;
    added[1] = second & ~LAST_CORNER;
    added[2] = third & ~LAST_CORNER;
    return true;
}

/* Twice the polygon's area vector. */
static po_vec area_vector(const double *xyz, const uint32_t *face, size_t count)
{
    const po_vec start = point_of(xyz, face[0]);
    po_vec sum = {0, 0, 0};
    for (size_t i = 2; i < count; ++i)
        sum = po_add(
            sum, po_cross(po_sub(point_of(xyz, face[i - 1]), start), po_sub(point_of(xyz, face[i]), start)));
    return sum;
}

/* Positive if the path through three points turns left about the polygon's normal. */
static double turning(const clipper *c, po_vec from, po_vec via, po_vec to)
{
    return po_dot(c->normal, po_cross(po_sub(via, from), po_sub(to, from)));
}

static double turning_at(const clipper *c, uint32_t corner)
{
    const polygon_corner *ring = c->ring.items, *own = &ring[corner];
    return turning(c, point_of(c->xyz, ring[own->previous].vertex), point_of(c->xyz, own->vertex),
                   point_of(c->xyz, ring[own->next].vertex));
}

/* A corner in the same place as one of the triangle's belongs to the other side of a keyhole's cut. */
static bool is_ear(const clipper *c, uint32_t corner)
{
    if (!(turning_at(c, corner) > 0))
        return false;
    const polygon_corner *ring = c->ring.items, *own = &ring[corner];
    const po_vec a = point_of(c->xyz, ring[own->previous].vertex), b = point_of(c->xyz, own->vertex),
                 d = point_of(c->xyz, ring[own->next].vertex);
    for (size_t i = 0; i < c->reflex.count; ++i) {
        const po_vec p = point_of(c->xyz, ring[((const uint32_t *)c->reflex.items)[i]].vertex);
        if (turning(c, d, a, p) >= 0 && turning(c, a, b, p) >= 0 && turning(c, b, d, p) >= 0 &&
            !same_point(p, a) && !same_point(p, b) && !same_point(p, d))
            return false;
    }
    return true;
}

static bool link_corners(clipper *c, const uint32_t *face, uint32_t count)
{
    c->ring.count = c->reflex.count = 0;
    c->normal = area_vector(c->xyz, face, count);
    for (uint32_t i = 0; i < count; ++i) {
        polygon_corner *added = po_list_add(&c->ring, sizeof *added);
        if (!added)
            return false;
        *added = (polygon_corner){face[i], (i + count - 1) % count, (i + 1) % count};
    }
    for (uint32_t i = 0; i < count; ++i) {
        if (turning_at(c, i) > 0)
            continue;
        uint32_t *added = po_list_add(&c->reflex, sizeof *added);
        if (!added)
            return false;
        *added = i;
    }
    return true;
}

/* Tries the corners in turn from `corner`. Where none is an ear, as in a polygon that crosses itself, the
 * next one goes all the same. */
static bool clip_ears(clipper *c, uint32_t corner)
{
    polygon_corner *ring = c->ring.items;
    double tests_left = (double)c->ring.count * MAX_TESTS_A_CORNER;
    for (size_t left = c->ring.count, refused = 0; left >= 3;) {
        const polygon_corner own = ring[corner];
        tests_left -= (double)c->reflex.count;
        if (left > 3 && refused < left && tests_left > 0 && !is_ear(c, corner)) {
            ++refused;
        } else {
            if (!add_triangle(c, ring[own.previous].vertex, own.vertex, ring[own.next].vertex))
                return false;
            ring[own.previous].next = own.next;
            ring[own.next].previous = own.previous;
            refused = 0;
            --left;
        }
        corner = own.next;
    }
    return true;
}

static size_t face_length(const uint32_t *face)
{
    size_t count = 1;
    while (!(face[count - 1] & LAST_CORNER))
        ++count;
    return count;
}

/* 1 if the faces enclose a positive volume, and so look outward; otherwise -1. */
static double outward_sign(const double *xyz, const po_list *corners)
{
    const uint32_t *all = corners->items;
    double volume = 0;
    for (size_t i = 0, count; i < corners->count; i += count) {
        count = face_length(all + i);
        volume +=
            po_dot(area_vector(xyz, all + i, count), po_sub(point_of(xyz, all[i]), point_of(xyz, all[0])));
    }
    return volume < 0 ? -1 : 1;
}

/* Whether a quadrilateral's last corner lies outside the plane of the first three. */
static bool bulges_at_odd_corners(const double *xyz, const uint32_t *face, double outward)
{
    return outward *
               po_dot(area_vector(xyz, face, 3), po_sub(point_of(xyz, face[3]), point_of(xyz, face[0]))) >
           0;
}

bool po_triangulate(const double *xyz, const po_list *corners, po_list *triangles)
{
    clipper c = {.xyz = xyz, .triangles = triangles};
    const double outward = outward_sign(xyz, corners);
    bool good = true;
    for (size_t i = 0, count; good && i < corners->count; i += count) {
        const uint32_t *face = (const uint32_t *)corners->items + i;
        count = face_length(face);
        if (count == 3)
            good = add_triangle(&c, face[0], face[1], face[2]);
        else
            good = link_corners(&c, face, (uint32_t)count) &&
                   clip_ears(&c, count == 4 && bulges_at_odd_corners(xyz, face, outward) ? 0 : 1);
    }
    po_array_free(c.ring.items);
    po_array_free(c.reflex.items);
    return good;
}
