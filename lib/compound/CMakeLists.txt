target_sources(polyoverlap PRIVATE sum.c)
