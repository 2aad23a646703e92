target_sources(polyoverlap PRIVATE
  # The block, and the hull of points that every finite shape ends as.
  access.c cube_map.c from_points.c grid.c half_space.c merge.c mesh.c moments.c pack.c point_count.c point_hull.c
  # Other ways to make one.
  cut.c deep_point.c from_half_spaces.c primitives.c sketch.c
  # Mass properties and poses.
  inertia.c mass.c rotation.c
  # Fewer faces.
  deviation.c face_search.c merge_faces.c regions.c simplify.c)
