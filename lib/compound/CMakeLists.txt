target_sources(polyoverlap PRIVATE
  batch.c collide.c create.c disjoint.c inscribed.c links.c mass.c patches.c seams.c sum.c travel.c tree.c)
