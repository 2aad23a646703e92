polyoverlap_add_test(traction test_traction.c)
target_link_libraries(test_traction PRIVATE polyoverlap_impact)

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME cone
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_cone.py $<TARGET_FILE:polyoverlap_cone>)
  set_tests_properties(cone PROPERTIES ENVIRONMENT PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/dem)
endif()
