/* Regions, and their largest ball: the greatest t with n.x + t <= d for all planes, by the dual simplex
 * method with integer pivoting. */
#include "region.h"

/* After this many pivots by the greatest violation, Bland's rule takes over, which cannot cycle. */
enum { GREEDY_PIVOTS = 60 };

region region_create(size_t count)
{
    static const vec bounds[REGION_BOUNDS] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    region r = {0, resized(NULL, REGION_BOUNDS + count, sizeof(exact_plane))};
    for (int i = 0; i < REGION_BOUNDS; ++i)
        region_add(&r, (plane){bounds[i], 4});
    return r;
}

/* A plane farther away than 15 misses the bounds, and still does when it is brought that near. */
void region_add(region *r, plane p)
{
    const real offset = p.offset > 15 ? 15 : larger(p.offset, -15);
    const real coefficients[4] = {p.normal.x, p.normal.y, p.normal.z, offset};
    exact_plane *added = &r->planes[r->count++];
    for (int k = 0; k < 4; ++k) {
        const long long whole = llrintl(coefficients[k] * (real)(1LL << REGION_BITS));
        added->limbs[k] = (mp_limb_t)llabs(whole);
        mpz_roinit_n(added->exact.at[k], &added->limbs[k], whole < 0 ? -1 : 1);
        added->rounded[k] = (double)coefficients[k];
    }
}

/* Four planes, and the inverse of the matrix of their rows (n, 1), as columns over a positive divisor. */
typedef struct basis {
    int planes[4];
    integers columns[4];
    integers point;   /* (x, t) times the divisor. */
    integers weights; /* An entering row in terms of the basis, times the divisor. */
    mpz_t divisor, work;
} basis;

static void weigh(basis *b, const exact_plane *entering)
{
    for (int j = 0; j < 4; ++j) {
        integers_dot(b->weights.at[j], &entering->exact, &b->columns[j]);
        mpz_add(b->weights.at[j], b->weights.at[j], b->columns[j].at[3]);
    }
}

static void pivot(basis *b, int leaving, int entering)
{
    const bool negative = mpz_sgn(b->weights.at[leaving]) < 0;
    for (int i = 0; i < 16; ++i) {
        const int j = i / 4, k = i % 4;
        if (j == leaving)
            continue;
        mpz_mul(b->work, b->weights.at[leaving], b->columns[j].at[k]);
        mpz_submul(b->work, b->weights.at[j], b->columns[leaving].at[k]);
        mpz_divexact(b->columns[j].at[k], b->work, b->divisor);
    }
    for (int i = 0; negative && i < 16; ++i)
        mpz_neg(b->columns[i / 4].at[i % 4], b->columns[i / 4].at[i % 4]);
    mpz_abs(b->divisor, b->weights.at[leaving]);
    b->planes[leaving] = entering;
}

/* The ratio test, which keeps the multipliers (the columns' last entries) from turning negative. */
static int choose_leaving(basis *b)
{
    int best = -1;
    for (int j = 0; j < 4; ++j) {
        if (mpz_sgn(b->weights.at[j]) <= 0)
            continue;
        if (best >= 0) {
            mpz_mul(b->work, b->columns[j].at[3], b->weights.at[best]);
            mpz_submul(b->work, b->columns[best].at[3], b->weights.at[j]);
            if (mpz_sgn(b->work) > 0 || (mpz_sgn(b->work) == 0 && b->planes[j] > b->planes[best]))
                continue;
        }
        best = j;
    }
    return best;
}

static ball solve_basis(basis *b, const region *r)
{
    for (int k = 0; k < 4; ++k) {
        mpz_set_ui(b->point.at[k], 0);
        for (int j = 0; j < 4; ++j)
            mpz_addmul(b->point.at[k], b->columns[j].at[k], r->planes[b->planes[j]].exact.at[3]);
    }
    const real factor = 1 / integer_to_real(b->divisor);
    return (ball){times(factor, integers_to_vec(&b->point)),
                  factor * integer_to_real(b->point.at[3]) / (real)(1LL << REGION_BITS)};
}

static bool is_violated(basis *b, const exact_plane *p)
{
    integers_dot(b->work, &p->exact, &b->point);
    mpz_add(b->work, b->work, b->point.at[3]);
    mpz_submul(b->work, p->exact.at[3], b->divisor);
    return mpz_sgn(b->work) > 0;
}

/* A plane that the ball sticks out of, or -1. */
static int choose_entering(basis *b, const region *r, ball current, bool greedy)
{
    double centre[3], greatest = 0;
    int best = -1;
    vec_store(current.centre, centre);
    for (int i = 0; greedy && i < r->count; ++i) {
        const double height = rounded_height(&r->planes[i], centre) + (double)current.radius;
        if (height > greatest) {
            greatest = height;
            best = i;
        }
    }
    if (best >= 0 && is_violated(b, &r->planes[best]))
        return best;
    for (int i = 0; i < r->count; ++i)
        if (rounded_side(rounded_height(&r->planes[i], centre) + (double)current.radius) >= 0 &&
            is_violated(b, &r->planes[i]))
            return i;
    return -1;
}

ball region_largest_ball(const region *r)
{
    basis b;
    integers_init(b.columns, 4);
    integers_init(&b.point, 1);
    integers_init(&b.weights, 1);
    mpz_init_set_ui(b.divisor, 1);
    mpz_init(b.work);
    for (int j = 0; j < 4; ++j)
        mpz_set_ui(b.columns[j].at[j], 1);
    for (int j = 0; j < REGION_BOUNDS; ++j) {
        weigh(&b, &r->planes[j]);
        pivot(&b, j, j);
    }
    ball current = solve_basis(&b, r);
    for (int pivots = 0, entering; (entering = choose_entering(&b, r, current, pivots < GREEDY_PIVOTS)) >= 0;
         ++pivots) {
        weigh(&b, &r->planes[entering]);
        pivot(&b, choose_leaving(&b), entering);
        current = solve_basis(&b, r);
    }
    integers_clear(b.columns, 4);
    integers_clear(&b.point, 1);
    integers_clear(&b.weights, 1);
    mpz_clears(b.divisor, b.work, NULL);
    return current;
}
