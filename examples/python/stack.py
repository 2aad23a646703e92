#!/usr/bin/env python3
"""Three unit cubes stacked on a floor, as one batch."""

import itertools

import numpy as np
import polyoverlap as po

backend = po.Backend()
floor = backend.add_half_space()
cube = backend.add_hull(list(itertools.product([-0.5, 0.5], repeat=3)))

shapes = np.array([floor, cube, cube, cube], np.uint32)
poses = po.identity_poses(len(shapes))
poses["position"][:, 2] = [0, 0.47, 1.45, 2.44]
pairs = np.array([[0, 1], [1, 2], [2, 3], [1, 3]], np.uint32)
caches = np.zeros(len(pairs), po.CACHE)  # Keep them from step to step.

contacts = backend.collide(shapes, poses, pairs, caches=caches)

meet = contacts["state"] != po.PO_SEPARATED
for (a, b), contact in zip(pairs[meet], contacts[meet], strict=True):
    print(f"{a} and {b}: volume {contact['volume']:.3f}, depth {contact['depth']:.3f}")
