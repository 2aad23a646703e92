target_sources(polyoverlap PRIVATE
  cell.c choose_cut.c closure.c concavity.c from_solid.c solids.c stitch.c topology.c weld.c
  flats.c from_surface.c mitres.c obstacles.c offsets.c refine.c sheet.c shell_pairs.c thicken.c)
