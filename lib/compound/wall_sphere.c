/* The terms of a sphere against a wall (wall_pair.h). The apex is its centre, at the distance H from the
 * plane, which cuts a disc of radius a about the foot.
 *
 * A point of the disc at the distance p from the centre shades the volume H (r^3 / p^3 - 1) / 3 for each unit
 * of area. That, the first moment and the area have radial antiderivatives q that vanish on the disc's rim:
 *
 *     volume: H (r - p)^2 (2 r + p) / (6 p),    moment: H (r^2 - p^2)^2 / (8 p^2),    area: (r^2 - p^2) / 2.
 *
 * By Green's theorem the integral over a triangle's part of the disc is 2 pi q(H) if it holds the foot, less
 * the integrals of q d(angle) along its chords alone. Those are taken by Gauss-Legendre quadrature, in forms
 * in which nothing cancels. Where a chord passes near the foot, q - q(H) is integrated instead, which is
 * smooth there, and q(H) is counted for the angle outside the disc. */
#include "core/sphere/caps.h"
#include "wall_pair.h"

/* The length of a piece of chord, over its distance from the integrand's nearest pole. The error is 1e-12. */
#define LONGEST_PIECE 0.67

/* As a part of the radius: below rounding, so that it only keeps the pieces from being endless. */
#define NEAREST_POLE 0x1p-60

typedef struct disc {
    double radius, height; /* r and H. */
    double square;         /* a^2. */
} disc;

/* An edge, from `from` to `to` along its line, which passes `offset` to the right of the foot. The part from
 * `enters` to `leaves` is in the disc. */
typedef struct chord {
    po_vec outward;
    double offset, from, to, enters, leaves;
} chord;

typedef struct integrals {
    double area, volume;
    double normal_moment; /* Along the way from the centre to the foot. */
    po_vec plane_moment;
} integrals;

static inline void add_node(integrals *sum, const disc *d, const chord *c, bool is_near, double at,
                            double weight)
{
    const double r = d->radius, h = d->height, spoke = c->offset * c->offset + at * at;
    const double square = h * h + spoke, p = sqrt(square), rest = d->square - spoke, gap = rest / (r + p);
    const double moment = h * rest * rest / (8 * square), turn = c->offset * weight;
    sum->plane_moment = po_add_scaled(sum->plane_moment, -moment * weight, c->outward);
    if (is_near) {
        sum->area += turn / 2;
        sum->volume += turn * (r * r * (r - h + gap) + h * rest + p * d->square) / (6 * p * (p + h));
        sum->normal_moment += turn * (d->square * r * r + h * h * rest) / (8 * square);
    } else {
        const double angle = turn / spoke;
        sum->area -= angle * rest / 2;
        sum->volume -= angle * h * gap * gap * (2 * r + p) / (6 * p);
        sum->normal_moment -= angle * h * moment;
    }
}

static void add_chord(integrals *sum, const disc *d, const chord *c, bool is_near)
{
    static const double nodes[] = {0.183434642495649805, 0.525532409916328986, 0.796666477413626740,
                                   0.960289856497536232};
    static const double weights[] = {0.362683783378361983, 0.313706645877887287, 0.222381034453374471,
                                     0.101228536290376259};
    const double line = po_max(sqrt(d->height * d->height + c->offset * c->offset), NEAREST_POLE * d->radius);
    /* The integrands are even, so a whole chord needs only half its nodes. */
    if (c->enters == -c->leaves && c->leaves > 0 && 2 * c->leaves <= LONGEST_PIECE * line) {
        for (int i = 0; i < 4; ++i)
            add_node(sum, d, c, is_near, c->leaves * nodes[i], 2 * c->leaves * weights[i]);
        return;
    }
    for (double start = c->enters; start < c->leaves;) {
        const double end = po_min(c->leaves, start + LONGEST_PIECE * po_max(line, fabs(start) / 2));
        const double middle = (start + end) / 2, half = (end - start) / 2;
        for (int i = 0; i < 8; ++i)
            add_node(sum, d, c, is_near, middle + (i % 2 ? half : -half) * nodes[i / 2],
                     half * weights[i / 2]);
        start = end;
    }
}

/* The angle at the foot of an edge's part between two places. */
static double angle_between(const chord *c, double from, double to)
{
    return from < to ? atan2(c->offset * (to - from), c->offset * c->offset + from * to) : 0;
}

/* The point of an edge's line that is nearest to the centre, with all its digits however near that is. Both
 * triangles at the edge then see it under the same angles. */
static po_vec nearest_on_line(po_vec from, po_vec to)
{
    const po_vec edge = po_sub(to, from);
    return po_scale(1 / (po_dot(edge, edge) + PO_TINY), po_cross(edge, po_exact_cross(from, to)));
}

static chord chord_of(const disc *d, po_vec normal, po_vec from, po_vec to, po_vec nearest)
{
    const po_vec along = po_normalize(po_sub(to, from)), outward = po_cross(along, normal);
    chord c = {outward, po_dot(outward, nearest), po_dot(along, from), po_dot(along, to), 0, 0};
    const double half = sqrt(po_max(d->square - c.offset * c.offset, 0));
    c.enters = po_min(po_max(-half, c.from), c.to);
    c.leaves = po_max(po_min(half, c.to), c.enters);
    return c;
}

/* Whether the chord passes nearer to the foot than quadrature of the angle allows. */
static bool passes_foot(const chord *c)
{
    const double nearest = po_min(po_max(0, c->enters), c->leaves),
                 length = (c->leaves - c->enters) * (1 / LONGEST_PIECE);
    return c->offset * c->offset + nearest * nearest < length * length;
}

/* Adds q(H) for an angle. */
static void add_angle(integrals *sum, const disc *d, double angle)
{
    sum->area += angle * d->square / 2;
    sum->volume += angle * po_cap_volume(d->radius, d->radius - d->height) * (1 / (2 * PO_PI));
    sum->normal_moment += angle * d->square * d->square / 8;
}

static integrals integrate(const disc *d, po_vec normal, const po_vec corners[3], const po_vec lines[3])
{
    chord chords[3];
    bool is_near = false, holds_foot = true;
    for (int k = 0; k < 3; ++k) {
        chords[k] = chord_of(d, normal, corners[k], corners[(k + 1) % 3], lines[k]);
        is_near |= passes_foot(&chords[k]);
        holds_foot &= chords[k].offset > 0;
    }
    integrals sum = {0};
    double angle = holds_foot && !is_near ? 2 * PO_PI : 0;
    for (const chord *c = chords; c < chords + 3; ++c) {
        add_chord(&sum, d, c, is_near);
        if (is_near)
            angle += angle_between(c, c->from, c->enters) + angle_between(c, c->leaves, c->to);
    }
    add_angle(&sum, d, angle);
    return sum;
}

/* `side` is that of the plane on which the centre is. Turning a sphere changes nothing, so the moments of a
 * patch's terms add up to 0, and are left out. */
static po_wall_sums sums_of(const integrals *sum, po_vec normal, double side)
{
    return (po_wall_sums){.volume = side * sum->volume,
                          .gross_area = sum->area,
                          .centre =
                              po_add_scaled(po_scale(side, sum->plane_moment), -sum->normal_moment, normal),
                          .area = po_scale(sum->area, normal)};
}
static bool shadow(po_wall_view *view, const po_vec corners[3], po_wall_term *term)
{
    const double r = po_radius_of(view->piece);
    const po_vec normal = view->plane.v;
    term->point = po_nearest_on_triangle(corners, po_vec_of(0, 0, 0));
    const double distance = po_length(term->point);
    if (distance > r + view->pair->tolerance)
        return false;
    term->sums = (po_wall_sums){0};
    po_vec lines[3], closest = corners[0];
    for (int k = 0; k < 3; ++k) {
        lines[k] = nearest_on_line(corners[k], corners[(k + 1) % 3]);
        closest = po_dot(lines[k], lines[k]) < po_dot(closest, closest) && po_norm1(lines[k]) > 0 ? lines[k]
                                                                                                  : closest;
    }
    /* By an edge, the height must have the same digits as the angles. */
    const double by_line = -po_dot(normal, closest);
    const double height = po_max(po_length(closest), distance) < r / 2 ? by_line : -view->plane.w,
                 side = copysign(1, height);
    if (distance >= r || fabs(height) >= r || po_norm1(normal) == 0)
        return true;
    const integrals sum =
        integrate(&(disc){r, fabs(height), (r - height) * (r + height)}, normal, corners, lines);
    term->sums = sums_of(&sum, normal, side);
    return true;
}

/* As if the face had no borders. */
static inline po_section whole_cap(const po_wall_view *view, po_wall_term *term, disc *d)
{
    const double r = po_radius_of(view->piece), height = -view->plane.w, tolerance = view->pair->tolerance;
    if (fabs(height) >= r - 2 * tolerance)
        return fabs(height) > r + tolerance ? PO_SECTION_MISSES : PO_SECTION_UNKNOWN;
    *d = (disc){r, fabs(height), (r - height) * (r + height)};
    const po_vec normal = view->plane.v;
    term->depth = r - height;
    term->point = po_scale(-height, normal);
    term->sums = (po_wall_sums){.volume = po_cap_volume(r, term->depth),
                                .gross_area = PO_PI * d->square,
                                .centre = po_scale(-PO_PI / 4 * d->square * d->square, normal),
                                .area = po_scale(PO_PI * d->square, normal)};
    return PO_SECTION_WITHIN;
}

static po_section cap(po_wall_view *view, po_wall_term *term)
{
    disc d;
    const po_section section = whole_cap(view, term, &d);
    return section == PO_SECTION_WITHIN ? po_place_section(view, &term->point, 1, sqrt(d.square)) : section;
}

/* Ends a chord where it passes another's line. */
static void trim_chord(chord *c, const chord *other, po_vec normal)
{
    const double rate = po_dot(po_cross(normal, c->outward), other->outward);
    const double room = other->offset - c->offset * po_dot(c->outward, other->outward);
    if (rate * c->leaves > room)
        c->leaves = rate > 0 ? room / rate : -INFINITY;
    if (rate * c->enters > room)
        c->enters = rate < 0 ? room / rate : INFINITY;
}

/* Of the disc's part that some chords bound. The angle outside the disc is what they leave of a full turn if
 * the foot is in the face, and else of none. */
static integrals integrate_within(const disc *d, const chord *chords, uint32_t which, bool holds_foot)
{
    bool is_near = false;
    for (uint32_t left = which; left; left &= left - 1)
        is_near |= passes_foot(&chords[PO_LOWEST_BIT(left)]);
    integrals sum = {0};
    double angle = holds_foot ? 2 * PO_PI : 0;
    for (uint32_t left = which; left; left &= left - 1) {
        const chord *c = &chords[PO_LOWEST_BIT(left)];
        add_chord(&sum, d, c, is_near);
        angle -= is_near ? angle_between(c, c->enters, c->leaves) : 0;
    }
    add_angle(&sum, d, angle);
    return sum;
}

static po_section cut_cap(po_wall_view *view, po_wall_term *term, uint32_t *crossed)
{
    disc d;
    const po_section section = whole_cap(view, term, &d);
    if (section != PO_SECTION_WITHIN || view->link->borders.end == view->link->borders.first)
        return section;
    const double slack = 4 * view->pair->tolerance, radius = sqrt(d.square);
    chord chords[PO_MAX_CUT_BORDERS];
    uint32_t cutting = 0;
    bool holds_foot = true;
    for (int32_t k = 0; k < view->link->borders.end - view->link->borders.first; ++k) {
        const po_rows border = po_border_in_grain(view, k);
        if (border.w > radius + slack)
            continue;
        if (fabs(border.w) > radius - slack || fabs(border.w) < slack)
            return border.w < -radius - slack ? PO_SECTION_MISSES : PO_SECTION_UNKNOWN;
        const double half = sqrt(d.square - border.w * border.w);
        chords[k] = (chord){border.v, border.w, .enters = -half, .leaves = half};
        cutting |= 1U << k;
        holds_foot &= border.w > 0;
    }
    for (uint32_t left = cutting; left; left &= left - 1) {
        chord *c = &chords[PO_LOWEST_BIT(left)];
        for (uint32_t others = cutting & ~(left & -left); others; others &= others - 1)
            trim_chord(c, &chords[PO_LOWEST_BIT(others)], view->plane.v);
        if (fabs(c->leaves - c->enters) < slack)
            return PO_SECTION_UNKNOWN;
        *crossed |= c->enters < c->leaves ? left & -left : 0;
    }
    if (*crossed == 0)
        return cutting ? PO_SECTION_MISSES : PO_SECTION_WITHIN;
    const integrals sum = integrate_within(&d, chords, *crossed, holds_foot);
    const chord *c = &chords[PO_LOWEST_BIT(*crossed)];
    term->sums = sums_of(&sum, view->plane.v, 1);
    term->point = po_add_scaled(po_add_scaled(term->point, c->offset, c->outward),
                                (c->enters + c->leaves) / 2, po_cross(view->plane.v, c->outward));
    return PO_SECTION_WITHIN;
}

static bool meets(const po_wall_view *view, po_vec from, po_vec to, double margin)
{
    return po_length(po_nearest_on_segment(from, to, po_vec_of(0, 0, 0))) <=
           po_radius_of(view->piece) + margin;
}

/* A point x is left after x . n + sqrt(r^2 - |x across n|^2). Along an edge that is a concave function, with
 * its top where the sphere last touches the edge's line. */
static double exit_of_edge(double radius, po_vec from, po_vec to, po_vec direction)
{
    const po_vec edge = po_sub(to, from);
    const double rise = po_dot(edge, direction);
    const po_vec start = po_add_scaled(from, -po_dot(from, direction), direction),
                 run = po_add_scaled(edge, -rise, direction);
    const double length = po_length(run) + PO_TINY, foot = -po_dot(start, run) / length;
    const po_vec aside = po_add_scaled(start, foot / length, run);
    const double half = radius * radius - po_dot(aside, aside);
    const double at =
        po_min(po_max(foot + sqrt(po_max(half, 0)) * rise / (po_length(edge) + PO_TINY), 0), length);
    const double rest = half - (at - foot) * (at - foot);
    return rest < 0 ? 0 : po_dot(from, direction) + rise * at / length + sqrt(rest);
}

static double exit_of(po_wall_view *view, const po_vec corners[3], po_vec direction)
{
    const double r = po_radius_of(view->piece),
                 of_plane = (r + view->plane.w) / po_dot(direction, view->plane.v);
    const po_vec last = po_scale(of_plane, direction);
    double of_edges = 0;
    bool is_inside = true;
    for (int k = 0; k < 3; ++k) {
        const po_vec from = corners[k], to = corners[(k + 1) % 3];
        is_inside &= po_dot(view->plane.v, po_cross(po_sub(to, from), po_sub(last, from))) > 0;
        of_edges = po_max(of_edges, exit_of_edge(r, from, to, direction));
    }
    return is_inside ? of_plane : of_edges;
}

const po_piece_kind po_sphere_kind = {cap, cut_cap, shadow, meets, exit_of};
