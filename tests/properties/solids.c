#include "solids.h"

static void add(solid *s, vec point)
{
    vec_store(point, &s->xyz[3 * s->count++]);
}

static void add_ring(solid *s, int sides, real radius, real z, real phase)
{
    for (int i = 0; i < sides; ++i) {
        const real angle = 2 * PI * (i + phase) / sides;
        add(s, (vec){radius * cosl(angle), radius * sinl(angle), z});
    }
}

static void add_on_sphere(dice *d, solid *s, int count)
{
    for (int i = 0; i < count; ++i)
        add(s, draw_direction(d));
}

static void add_box(solid *s, vec half)
{
    for (int i = 0; i < 8; ++i)
        add(s, (vec){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
}

static void transform(solid *s, vec stretch, quat turn, vec shift)
{
    for (double *p = s->xyz; p < s->xyz + 3 * s->count; p += 3)
        vec_store(plus(shift, rotate(turn, (vec){stretch.x * p[0], stretch.y * p[1], stretch.z * p[2]})), p);
}

/* Mostly few; now and then enough for a shape to get its maps of directions. */
static int draw_sides(dice *d)
{
    return 3 + draw_below(d, one_in(d, 8) ? 100 : 10);
}

static void tetrahedron(dice *d, solid *s)
{
    add_on_sphere(d, s, 4);
}

static void cube(dice *d, solid *s)
{
    (void)d;
    add_box(s, (vec){0.5, 0.5, 0.5});
}

static void brick(dice *d, solid *s)
{
    add_box(s, times(0.25, plus((vec){2, 2, 2}, draw_on_lattice(d, 1))));
}

static void rock(dice *d, solid *s)
{
    add_on_sphere(d, s, 5 + draw_below(d, one_in(d, 8) ? 150 : 16));
}

static void lattice(dice *d, solid *s)
{
    const int reach = 1 + draw_below(d, 2);
    for (int i = 4 + draw_below(d, 12); i > 0; --i)
        add(s, times(0.5 / reach, draw_on_lattice(d, reach)));
}

/* Prisms, antiprisms and frustums. */
static void drum(dice *d, solid *s)
{
    const int sides = draw_sides(d);
    const real top = one_in(d, 4) ? 0.25 : 0.5;
    add_ring(s, sides, 0.5, -0.5, 0);
    add_ring(s, sides, top, 0.5, one_in(d, 4) ? 0.5 : 0);
}

/* Pyramids and bipyramids: many planes through a vertex. */
static void cone(dice *d, solid *s)
{
    add_ring(s, draw_sides(d), 0.5, 0, 0);
    add(s, (vec){0, 0, 0.5});
    if (one_in(d, 2))
        add(s, (vec){0, 0, -0.5});
}

static void globe(dice *d, solid *s)
{
    const int sides = 4 + 2 * draw_below(d, 6), bands = 3 + draw_below(d, 6);
    for (int i = 0; i <= bands; ++i)
        add_ring(s, i % bands ? sides : 1, sinl(PI * i / bands), cosl(PI * i / bands), 0);
}

/* A box or a drum as files hold them: each point several times over, and a little off. */
static void noisy(dice *d, solid *s)
{
    if (one_in(d, 2))
        brick(d, s);
    else
        add_ring(s, 6, 0.5, -0.25, 0), add_ring(s, 6, 0.5, 0.25, 0);
    const size_t count = s->count, copies = 1 + (size_t)draw_below(d, 3);
    const double noise = draw_magnitude(d, -16, -5);
    for (size_t i = count * copies; i-- > 0;)
        vec_store(plus(vec_load(&s->xyz[3 * (i % count)]), times(noise, draw_in_cube(d))), &s->xyz[3 * i]);
    s->count *= copies;
}

/* Needles, blades and plates; points turned, so that faces are flat but for rounding; origins far off. */
static void distort(dice *d, solid *s)
{
    vec stretch = {1, 1, 1};
    if (one_in(d, 5)) {
        const double thin = draw_magnitude(d, -6, -1);
        const vec choices[] = {{thin, thin, 1}, {1, 1, thin}, {thin, 1, 1}, {thin, sqrt(thin), 1}};
        stretch = choices[draw_below(d, 4)];
    }
    const quat turn = one_in(d, 5) ? draw_rotation(d) : (quat){1, {0, 0, 0}};
    const double distance = one_in(d, 10) ? draw_magnitude(d, -1, 3) : 0;
    transform(s, stretch, turn, times(distance, draw_direction(d)));
}

static void make_extreme(dice *d, solid *s)
{
    const int choice = draw_below(d, 200), count = 100 + draw_below(d, SOLID_POINTS / 2 - 100);
    const double thin = draw_magnitude(d, -12, -5);
    if (choice < 3) {
        s->family = "detailed";
        s->count = 0;
        if (choice == 0)
            add_on_sphere(d, s, count);
        else
            add_ring(s, count, 0.5, 0, 0),
                add_ring(s, choice == 1 ? count : 1, choice == 1 ? 0.5 : 0, 0.5, 0);
    } else if (choice < 120) {
        const vec choices[] = {{thin, thin, 1}, {1, 1, thin}, {thin, 1, 1}};
        transform(s, choices[choice % 3], (quat){1, {0, 0, 0}}, (vec){0, 0, 0});
    }
}

void draw_solid(dice *d, bool extreme, solid *s)
{
    static const struct {
        const char *name;
        void (*draw)(dice *, solid *);
    } families[] = {{"tetrahedron", tetrahedron},
                    {"cube", cube},
                    {"brick", brick},
                    {"brick", brick},
                    {"rock", rock},
                    {"rock", rock},
                    {"lattice", lattice},
                    {"lattice", lattice},
                    {"drum", drum},
                    {"cone", cone},
                    {"globe", globe},
                    {"noisy", noisy}};
    const int choice = draw_below(d, sizeof families / sizeof *families);
    s->family = families[choice].name;
    s->count = 0;
    families[choice].draw(d, s);
    if (extreme)
        make_extreme(d, s);
    distort(d, s);
}
