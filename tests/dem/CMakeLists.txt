foreach(name contact_law world)
  polyoverlap_add_test(${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE polyoverlap_world)
endforeach()

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(NOT Python3_FOUND)
  return()
endif()
function(add_scene_tests group)
  string(TOLOWER dem_${group} name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_scenes.py
    $<TARGET_FILE:polyoverlap_dem> ${group})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "OMP_NUM_THREADS=1;${ARGN}")
endfunction()

foreach(group Drop Masonry Tumble Pile Files)
  add_scene_tests(${group})
endforeach()
if(TARGET polyoverlap_opencl)
  # After the back end's own test, which leaves the kernels compiled. Drivers keep memory to the end.
  add_scene_tests(OpenCL ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(dem_opencl PROPERTIES DEPENDS opencl)
endif()
