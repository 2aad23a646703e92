target_sources(polyoverlap PRIVATE
  create.c disjoint.c inscribed.c mass.c neighbours.c polygon.c queries.c seams.c
  batch.c collide.c depth.c history.c links.c pair.c patches.c sum.c surfaces.c
  wall.c wall_caps.c wall_contacts.c wall_history.c wall_overlap.c wall_polyhedron.c
  wall_search.c wall_sphere.c)
