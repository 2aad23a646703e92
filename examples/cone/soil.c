#include "soil.h"

#include <math.h>

double soil_speed_limit(const soil_properties *properties)
{
    const double lag = 1 - cbrt(properties->shock_slope);
    return lag > 0 ? properties->sound_speed / (3 * lag) : INFINITY;
}

static double stress_at_slope(const soil_properties *properties, double density, double speed, double k)
{
    const double shock_speed = cbrt(properties->shock_slope) * speed + properties->sound_speed / 3;
    const double e = speed / shock_speed, compacted = density / (1 - e * e * e), mu = k / (1 + 2 * k / 3);
    const double inertial = 3 / ((mu - 2) * (2 * mu - 1)) + (2 * mu + 1) / (2 * mu - 1) * pow(e, 1 - 2 * mu) -
                            (mu - 1) / (mu - 2) * pow(e, 4 - 2 * mu);
    return compacted * speed * speed * inertial + properties->yield_stress / k * (pow(e, -2 * mu) - 1);
}

/* The formula is 0/0 at the slopes 0 and 3/4, but smooth across them: there, take the mean of both sides. */
double soil_cavity_stress(const soil_properties *properties, double density, double speed)
{
    const double k = properties->yield_slope, aside = 1e-5;
    if (fmin(fabs(k), fabs(k - 0.75)) > aside / 2)
        return stress_at_slope(properties, density, speed, k);
    return (stress_at_slope(properties, density, speed, k - aside) +
            stress_at_slope(properties, density, speed, k + aside)) /
           2;
}

/* With x from -1 to 1 over the range, the best quadratic is the projection on Legendre's polynomials. */
soil soil_fit(const soil_properties *properties, double density, double slowest, double fastest)
{
    enum { SAMPLES = 10000 };
    const double middle = (slowest + fastest) / 2, half = (fastest - slowest) / 2;
    double p0 = 0, p1 = 0, p2 = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const double x = (2 * i + 1.0) / SAMPLES - 1;
        const double share = soil_cavity_stress(properties, density, middle + half * x) / density / SAMPLES;
        p0 += share;
        p1 += 3 * share * x;
        p2 += 5 * share * (3 * x * x - 1) / 2;
    }
    const double a = 1.5 * p2 / (half * half), slope = p1 / half;
    return (soil){density, a, slope - 2 * a * middle, p0 - p2 / 2 - slope * middle + a * middle * middle};
}
