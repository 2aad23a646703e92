target_sources(polyoverlap PRIVATE
  access.c cube_map.c from_points.c half_space.c grid.c merge.c mesh.c moments.c pack.c point_hull.c)
