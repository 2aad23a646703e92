/* Every tolerance and numerical guard of the core, with its reason. Lengths are in a pair's frame
 * (shape/frame.h), where the larger body's radius is near 1 and a double's spacing is 2^-53 to 2^-52. */
#ifndef PO_CORE_MATH_TOLERANCES_H
#define PO_CORE_MATH_TOLERANCES_H

/* The tolerance: lengths below this part of the larger radius are rounding. It is a quarter of the promised
 * accuracy, 1e-12, and a thousand times the rounding of one transform. */
#define PO_TOLERANCE 0x1p-42
/* How far, as a part of its radius, a shape's vertex may lie off the planes of its faces or above others. */
#define PO_FACE_TOLERANCE 0x1p-45

/* Parts of the tolerance. */
#define PO_MIN_PROGRESS 0x1p-6    /* A step of GJK, EPA or the ray cast that gains less has converged. */
#define PO_ROBUST_PROGRESS 0x1p-5 /* The same for the robust GJK, whose points are rounded to a grid. */
#define PO_MAX_RESIDUAL 0x1p-4    /* A distance is proved if its normal passes this near the simplex. */
#define PO_ROBUST_CONTACT 0x1p-3  /* The robust GJK stops this near the origin, */
#define PO_GJK_CONTACT 0.25       /* and GJK this near: any less is no gap. */
#define PO_FLUSH_HEIGHT 2         /* A shared face is first cut this far above the bodies' planes. */
#define PO_FLUSH_BAND 0.25        /* A vertex this near that height counts as on it. */
#define PO_MAX_TRIM 64            /* What trimming that margin off takes from a corner of 2 degrees. */
#define PO_MIN_PATCH_WIDTH 4      /* A patch that is narrower is a segment, or a point. */
/* The ray cast's offset to the side, in a direction that no symmetric shape is likely to have. */
#define PO_RAY_OFFSET 0.0191, 0.0118, 0

/* A shared face's margin is wider than this part of the smaller body only under a plane that is nearly flush.
 * The bodies may then share it. */
#define PO_MAX_MARGIN 0x1p-16

/* Bounds on rounding errors, relative to the size of the operands. */
#define PO_WINDING_ERROR 0x1p-53  /* Of a cross product in the plane. */
#define PO_POSITION_ERROR 0x1p-51 /* Of a few sums. */
#define PO_ROTATION_ERROR 0x1p-50 /* Of an entry of a rotation matrix. */
#define PO_UNIT_ERROR 0x1p-49     /* Of a unit vector's squared length. */
#define PO_SINGLE_NOISE 0x1p-23   /* Of a vertex's height in single precision, usually. */
#define PO_SINGLE_ERROR 0x1p-21   /* Of a few numbers that were rounded to single precision. */
#define PO_HEIGHT_ERROR 0x1p-47   /* Of a point's height above the plane of a triangle. */
#define PO_TRIPLE_ERROR 0x1p-102  /* Of po_extended_triple. */

/* EPA starts from a given triangle only if twice its area is over this, times the radius squared. */
#define PO_MIN_START_AREA 0x1p-20
/* A cached curve's terms are as large as the bodies. Its centroid, a first moment over the volume,
 * meets the accuracy only for a volume over this, times the radius cubed. */
#define PO_MIN_CURVE_VOLUME 0x1p-9
/* A face gives manifold points if it faces the other body this well, as a part of the best face's cosine. */
#define PO_INCIDENT_ALIGNMENT 0.9

/* The quadrature along a sphere's arcs (sphere/arcs.h) is good to rounding on a piece with this bulge. */
#define PO_MAX_BULGE 0.2
/* With the centre less than this part of the radius outside the polyhedron, the integrands' singular point is
 * near enough to matter. The bulge is then at most so much, times the piece's distance from that point over
 * its circle's radius. The least distance only bounds the number of pieces. */
#define PO_DEEP_LEVEL 0.5
#define PO_BULGE_PER_CLEARANCE 0.08
#define PO_MIN_CLEARANCE 0x1p-24
/* See po_is_slender: a thousand times the rounding. */
#define PO_MIN_SLENDERNESS 0x1p-43

/* The supported range, in the user's units: within it no volume or moment overflows or underflows. */
#define PO_MIN_RADIUS 1e-60
#define PO_MAX_RADIUS 1e60
#define PO_MAX_POSITION 1e150

/* Guards against overflow and division by zero, which must not happen even in idle lanes. */
#define PO_TINY 0x1p-500 /* Added to a divisor that may be zero. Its square is still normal. */
#define PO_HUGE 0x1p1000 /* Starts a search for a minimum. */
#define PO_LARGE 0x1p100 /* The longest offset or quaternion, and the inverse of the least ratio. */
/* In single precision, products of lengths under this and its inverse are finite. */
#define PO_MAX_SINGLE 0x1p50
#define PO_MIN_SIZE_RATIO 0x1p-48 /* A smaller body, far below the tolerance, is taken as this large. */

#endif
