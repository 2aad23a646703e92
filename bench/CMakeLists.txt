# The seeded workloads, which the benchmarks of all back ends share.
add_library(polyoverlap_workloads STATIC families.c workload.c)
polyoverlap_configure(polyoverlap_workloads)
target_include_directories(polyoverlap_workloads PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(polyoverlap_workloads PUBLIC polyoverlap m)
