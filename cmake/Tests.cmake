find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(STATUS "Leaving out the tests: CMocka was not found (Debian: libcmocka-dev)")
  return()
endif()

# polyoverlap_add_test(NAME SOURCE...): a CMocka program, test_NAME, that may include private headers.
function(polyoverlap_add_test name)
  add_executable(test_${name} ${ARGN})
  polyoverlap_configure(test_${name})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/tests)
  target_include_directories(test_${name} SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(test_${name} PRIVATE polyoverlap ${CMOCKA_LIBRARY} m)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

enable_testing()
add_subdirectory(tests)
