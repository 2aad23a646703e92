foreach(name mesh_formats mesh_parts)
  polyoverlap_add_test(${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE polyoverlap_mesh)
endforeach()

add_test(NAME minimal COMMAND minimal)
set_tests_properties(minimal PROPERTIES PASS_REGULAR_EXPRESSION "^volume 0.01, area 1, depth 0.01\n$")

find_package(Python3 3.10 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME command
    COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/test_command.py
      ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:polyoverlap_command>)
else()
  message(STATUS "Leaving out the command's tests: Python 3.10 was not found")
endif()

# Built on request. The readers are compiled again, for the fuzzer to see their branches.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  get_target_property(readers polyoverlap_mesh SOURCES)
  list(TRANSFORM readers PREPEND ${PROJECT_SOURCE_DIR}/examples/mesh/)
  add_executable(fuzz_mesh EXCLUDE_FROM_ALL fuzz_mesh.c ${readers})
  polyoverlap_configure(fuzz_mesh)
  target_include_directories(fuzz_mesh PRIVATE ${PROJECT_SOURCE_DIR}/examples)
  target_compile_options(fuzz_mesh PRIVATE -fsanitize=fuzzer)
  target_link_libraries(fuzz_mesh PRIVATE polyoverlap m -fsanitize=fuzzer)
endif()
