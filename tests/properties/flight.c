#include "flight.h"

#include <string.h>

enum {
    PATHS = 32,
    HALF_PATH = 32,      /* Steps before the scene's own pose, and after it. */
    PLAIN_SORTIES = 12,  /* How often the paths are drawn anew where contacts are quick. */
    COLD_EVERY = 32,     /* Contacts between comparisons with a call that has no cache. */
    ORACLE_EVERY = 8192, /* Contacts between those that the oracle judges without cause. */
};

typedef struct path {
    double velocity[3], spin[4]; /* Changes of the position and of the quaternion in a step. */
    bool turns;
} path;

typedef struct flight {
    trial *trial;
    const scene *scene;
    po_backend *backend; /* NULL for single calls. */
    double slack, radii[2], least_radius, most_volume;
    path paths[PATHS];
    uint32_t shapes[PATHS + 1];
    po_pose poses[PATHS + 1], earlier_poses[PATHS]; /* A's is the last. */
    po_pair pairs[PATHS];
    po_cache caches[PATHS];
    po_contact contacts[PATHS], earlier[PATHS];
    uint64_t count;
} flight;

static double product(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double squared_distance(const double a[3], const double b[3])
{
    const double d[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return product(d, d);
}

static path draw_path(dice *d, const scene *s)
{
    const real step = (one_in(d, 4) ? draw_magnitude(d, -13, -4) : draw_magnitude(d, -6, -0.5)) / HALF_PATH;
    const vec any = draw_direction(d), across = cross(any, s->inward), still = {0, 0, 0};
    const vec motions[][2] = {{s->inward, still}, {across, still}, {any, still},     {any, still},
                              {still, s->inward}, {still, across}, {s->inward, any}, {any, across}};
    const vec *motion = motions[draw_below(d, sizeof motions / sizeof *motions)];
    const vec arm = minus(vec_load(s->poses[1].position), s->focus);
    const double *q = s->poses[1].rotation;
    const quat spin = compose((quat){0, times(step / 2, motion[1])}, (quat){q[0], vec_load(q + 1)});
    path p = {.spin = {(double)spin.w}, .turns = norm(motion[1]) > 0};
    vec_store(times(step, plus(times(s->size, motion[0]), cross(motion[1], arm))), p.velocity);
    vec_store(spin.v, p.spin + 1);
    return p;
}

static void move(flight *f, int step)
{
    const po_pose *base = &f->scene->poses[1];
    for (int i = 0; i < PATHS; ++i) {
        for (int k = 0; k < 3; ++k)
            f->poses[i].position[k] = base->position[k] + step * f->paths[i].velocity[k];
        for (int k = 0; k < 4; ++k)
            f->poses[i].rotation[k] = base->rotation[k] + step * f->paths[i].spin[k];
    }
}

static void collide_one(const flight *f, int i, po_cache *cache, po_contact *contact)
{
    po_shape *const *shapes = f->scene->cast->shapes;
    po_collide(shapes[0], &f->poses[PATHS], shapes[1], &f->poses[i], cache, contact);
}

static void collide_all(flight *f)
{
    const po_batch batch = {sizeof batch, 0,        PATHS + 1, f->shapes, f->poses,
                            PATHS,        f->pairs, NULL,      f->caches, f->contacts};
    if (f->backend)
        po_backend_collide(f->backend, &batch);
    for (int i = 0; !f->backend && i < PATHS; ++i)
        collide_one(f, i, &f->caches[i], &f->contacts[i]);
}

static bool is_within(const flight *f, const double point[3], const po_pose *pose, double radius)
{
    const double reach =
        1.001 * radius + f->slack + 1e-15 * (fabs(point[0]) + fabs(point[1]) + fabs(point[2]));
    return radius == 0 || squared_distance(point, pose->position) <= reach * reach;
}

/* Each comparison fails on a NaN. */
static bool is_plausible(const flight *f, int i)
{
    const po_contact *c = &f->contacts[i];
    if (c->state == PO_SEPARATED)
        return memcmp(c, &(po_contact){0}, sizeof *c) == 0;
    const double surface = 13 * f->least_radius * f->least_radius, layer = f->slack * surface;
    const double moment = fabs(c->moment[0]) + fabs(c->moment[1]) + fabs(c->moment[2]);
    const int state = c->area > 0 ? PO_OVERLAPPING : c->volume > 0 ? PO_ENCLOSED : PO_TOUCHING;
    return c->state == state && c->status == PO_OK && fabs(product(c->normal, c->normal) - 1) < 1e-14 &&
           c->volume >= 0 && c->volume <= f->most_volume + layer && c->area >= 0 && c->area <= surface &&
           c->depth >= 0 && c->depth * c->area <= 3 * (c->volume + layer) &&
           moment <= 2 * f->least_radius * surface && is_within(f, c->point, &f->poses[PATHS], f->radii[0]) &&
           is_within(f, c->point, &f->poses[i], f->radii[1]);
}

/* Under translation the cube root of the volume is concave (Brunn and Minkowski), so it stays below each of
 * its tangents. That ties the area vector to the volumes on either side. */
static bool is_below_tangent(const flight *f, const po_contact *from, const po_contact *to, double advance)
{
    const double layer = 26 * f->slack * f->least_radius * f->least_radius;
    if (from->volume <= layer || to->volume == 0)
        return true;
    const double growth = 1 + (layer - from->area * advance) / (3 * from->volume);
    return to->volume <= from->volume * growth * growth * growth + layer;
}

static bool follows_on(const flight *f, int i)
{
    const double *now = f->poses[i].position, *then = f->earlier_poses[i].position;
    const double shift[3] = {now[0] - then[0], now[1] - then[1], now[2] - then[2]};
    const po_contact *c = &f->contacts[i], *e = &f->earlier[i];
    return f->paths[i].turns || (is_below_tangent(f, e, c, product(e->normal, shift)) &&
                                 is_below_tangent(f, c, e, -product(c->normal, shift)));
}

static bool is_like(const flight *f, const po_contact *c, const po_contact *cold)
{
    const double strip = f->slack * f->least_radius, near = 1e-6;
    double error = 0;
    for (int k = 0; k < 3; ++k)
        error += fabs(c->area * c->normal[k] - cold->area * cold->normal[k]) +
                 fabs(c->moment[k] - cold->moment[k]) / f->least_radius;
    return fabs(c->volume - cold->volume) <= strip * f->least_radius && error <= strip + near * c->area &&
           fabs(c->depth - cold->depth) <= f->slack + near * c->depth;
}

static void judge(flight *f, const po_pose *pose, const po_contact *contact, const char *way)
{
    scene moved = *f->scene;
    moved.poses[1] = *pose;
    oracle o = scene_oracle(&moved);
    const char *fault = oracle_judge_contact(&o, contact, false);
    if (trial_note(f->trial, &moved, f->backend ? po_backend_name(f->backend) : "single", way, fault) &&
        f->trial->verbose) {
        scene_print(&moved, stdout);
        print_beside_oracle(&o, contact, 1);
    }
    oracle_release(&o);
    ++f->trial->result_count;
}

static void check(flight *f, int i, bool first_step, bool suspect)
{
    const uint64_t lot = (++f->count + f->scene->number) * 0x9e3779b97f4a7c15U >> 32;
    const po_contact *c = &f->contacts[i];
    suspect = suspect || !is_plausible(f, i) || lot % ORACLE_EVERY == 1;
    if (!first_step && !follows_on(f, i)) {
        judge(f, &f->earlier_poses[i], &f->earlier[i], "in flight");
        suspect = true;
    }
    if (lot % COLD_EVERY == 0) {
        po_contact cold;
        collide_one(f, i, NULL, &cold);
        if (!is_like(f, c, &cold)) {
            judge(f, &f->poses[i], &cold, "in flight, no cache");
            suspect = true;
        }
    }
    if (suspect)
        judge(f, &f->poses[i], c, "in flight");
    ++f->trial->states[(uint32_t)c->state % (PO_INVALID + 1)];
}

static void fly_paths(flight *f)
{
    for (int step = -HALF_PATH; step <= HALF_PATH; ++step) {
        memcpy(f->earlier_poses, f->poses, sizeof f->earlier_poses);
        memcpy(f->earlier, f->contacts, sizeof f->earlier);
        move(f, step);
        side_effect();
        collide_all(f);
        const char *effect = side_effect();
        trial_note(f->trial, f->scene, f->backend ? po_backend_name(f->backend) : "single", "in flight",
                   effect);
        for (int i = 0; i < PATHS; ++i)
            check(f, i, step == -HALF_PATH, effect != NULL);
    }
}

static void take_measurements(flight *f)
{
    f->least_radius = f->most_volume = INFINITY;
    for (int i = 0; i < 2; ++i) {
        const cast *c = f->scene->cast;
        const double scale = f->scene->poses[i].scale;
        f->radii[i] = (double)c->bodies[i].radius * scale;
        f->slack = fmax(f->slack, ACCURACY * f->radii[i]);
        f->most_volume = fmin(f->most_volume, po_shape_volume(c->shapes[i]) * scale * scale * scale);
        if (c->bodies[i].point_count > 0) /* No family reaches farther than 1 from its middle. */
            f->least_radius = fmin(f->least_radius, fmin(f->radii[i], scale));
    }
}

void fly(trial *t, const scene *s)
{
    dice d = dice_for(s->number, 5);
    const int choice = draw_below(&d, 4 * (size_t)t->backend_count);
    flight f = {t, s, .backend = choice % 4 ? t->backends[choice / 4] : NULL};
    take_measurements(&f);
    for (int i = 0; f.backend && i < 2; ++i)
        if (po_backend_add_shape(f.backend, s->cast->shapes[i], &f.shapes[i ? 0 : PATHS]) != PO_OK)
            abort();
    f.poses[PATHS] = s->poses[0];
    for (uint32_t i = 0; i < PATHS; ++i) {
        f.shapes[i] = f.shapes[0];
        f.poses[i] = s->poses[1];
        f.pairs[i] = (po_pair){PATHS, i};
    }
    const bool plain =
        strcmp(s->kind, "opposed") == 0 && s->cast->solids[0].count + s->cast->solids[1].count <= 40;
    for (int sortie = 0; sortie < (plain ? PLAIN_SORTIES : 1); ++sortie) {
        for (int i = 0; i < PATHS; ++i)
            f.paths[i] = draw_path(&d, s);
        fly_paths(&f);
    }
    for (int i = 0; f.backend && i < 2; ++i)
        po_backend_remove_shape(f.backend, f.shapes[i ? 0 : PATHS]);
    t->contact_count += f.count;
    ++t->scene_count;
}

void fly_numbers(trial *t, uint64_t first, uint64_t contacts)
{
    const uint64_t goal = t->contact_count + contacts;
    for (uint64_t number = first; t->contact_count < goal;) {
        cast c;
        cast_create(&c, number / SCENES_PER_CAST);
        for (; t->contact_count < goal && number / SCENES_PER_CAST == c.number; ++number) {
            const scene s = scene_create(&c, (int)(number % SCENES_PER_CAST));
            fly(t, &s);
        }
        cast_release(&c);
    }
}
