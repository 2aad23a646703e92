# The readers of mesh files, for any example: #include "mesh/mesh.h".
add_library(polyoverlap_mesh STATIC mesh.c obj.c off.c parts.c ply.c points.c reader.c shape.c stl.c text.c)
polyoverlap_configure(polyoverlap_mesh)
target_include_directories(polyoverlap_mesh INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(polyoverlap_mesh PUBLIC polyoverlap::polyoverlap m)
