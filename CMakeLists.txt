cmake_minimum_required(VERSION 3.16)
project(polyoverlap VERSION 0.1.0 LANGUAGES C)

option(BUILD_SHARED_LIBS "Build shared libraries" ON)

# The settings that every target of this project is compiled with.
function(polyoverlap_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -ffp-contract=off -fno-math-errno)
endfunction()

# polyoverlap_add_test(NAME SOURCE...): a CMocka program that may include the library's private headers.
function(polyoverlap_add_test name)
  add_executable(test_${name} ${ARGN})
  polyoverlap_configure(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE polyoverlap cmocka m)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(lib)
enable_testing()
add_subdirectory(tests)
