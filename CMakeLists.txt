cmake_minimum_required(VERSION 3.16...3.25)
project(polyoverlap LANGUAGES C)
# Not project(VERSION), which would become the version of a parent project that states none.
set(PROJECT_VERSION 0.1.0)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" POLYOVERLAP_TOP_LEVEL)
option(POLYOVERLAP_EXAMPLES "Build the command and the examples" ${POLYOVERLAP_TOP_LEVEL})
option(POLYOVERLAP_TESTS "Build the tests, if CMocka is found" ${POLYOVERLAP_TOP_LEVEL})
option(POLYOVERLAP_INSTALL "Generate the install rules" ${POLYOVERLAP_TOP_LEVEL})
option(POLYOVERLAP_WERROR "Treat compiler warnings as errors" OFF)

# Settings that belong to the whole build are a parent project's to make.
if(POLYOVERLAP_TOP_LEVEL)
  option(BUILD_SHARED_LIBS "Build shared libraries" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
  endif()
endif()
if(POLYOVERLAP_INSTALL)
  include(GNUInstallDirs)
endif()

include(cmake/Targets.cmake)
add_subdirectory(lib)

if(POLYOVERLAP_TESTS)
  include(cmake/Tests.cmake)
endif()
if(POLYOVERLAP_TOP_LEVEL)
  include(cmake/Docs.cmake)
endif()
