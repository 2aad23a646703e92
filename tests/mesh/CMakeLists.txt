add_library(polyoverlap_meshes STATIC meshes.c reference.c)
polyoverlap_configure(polyoverlap_meshes)
target_include_directories(polyoverlap_meshes PRIVATE ${PROJECT_SOURCE_DIR}/lib INTERFACE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(polyoverlap_meshes PUBLIC polyoverlap m)

foreach(topic repairs solids wall_histories wall_layers walls)
  polyoverlap_add_test(mesh_${topic} test_${topic}.c)
  target_link_libraries(test_mesh_${topic} PRIVATE polyoverlap_meshes)
endforeach()
