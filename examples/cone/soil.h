/* The soil's resistance to a surface that moves into it. SI units. */
#ifndef CONE_SOIL_H
#define CONE_SOIL_H

/* A surface that advances at the normal speed v > 0 takes the pressure density (a v^2 + b v + c). */
typedef struct soil {
    double density, a, b, c;
} soil;

/* The soil yields at yield_stress + yield_slope p, and a shock runs at sound_speed + shock_slope U. */
typedef struct soil_properties {
    double sound_speed, shock_slope, yield_stress, yield_slope;
} soil_properties;

/* The speed of expansion at which the wall of a cavity would catch up with its shock; it may be infinite. */
double soil_speed_limit(const soil_properties *properties);

/* The stress on a spherical cavity that expands at a speed above 0 and under that limit. */
double soil_cavity_stress(const soil_properties *properties, double density, double speed);

/* Fits the pressure to that stress over a range of speeds, by least squares. */
soil soil_fit(const soil_properties *properties, double density, double slowest, double fastest);

#endif
