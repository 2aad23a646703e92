target_sources(polyoverlap PRIVATE
  # The hull of points that every polyhedron ends as.
  coplanar.c from_points.c gift_wrap.c grid.c point_hull.c polyhedron.c vertex_limit.c
  # The block that the core reads.
  accessors.c borders.c cube_map.c half_space.c obb_tree_build.c pack.c sphere.c
  # Other ways to make one.
  chebyshev_centre.c cut.c double_description.c from_half_spaces.c primitives.c
  # Mass properties and poses.
  inertia.c mass.c moments.c rotation.c
  # Fewer faces.
  face_clusters.c hausdorff.c merge_faces.c simplify.c)
