# The library, its headers, and its CMake and pkg-config packages. All of it can be moved to another prefix.
include(CMakePackageConfigHelpers)

# A static library needs the OpenMP runtime that it was compiled for, whatever the host's compiler and
# language. So the packages name that runtime, and do not ask the host's build to find one.
set(runtime_flags -lm)
get_target_property(linked polyoverlap LINK_LIBRARIES)
if(linked MATCHES "OpenMP")
  foreach(name IN LISTS OpenMP_C_LIB_NAMES)
    get_filename_component(directory "${OpenMP_${name}_LIBRARY}" DIRECTORY)
    if(NOT directory IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES OR NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
      list(APPEND runtime_flags -L${directory})
    endif()
    list(APPEND runtime_flags -l${name})
  endforeach()
  list(REMOVE_DUPLICATES runtime_flags)
endif()
list(JOIN runtime_flags " " runtime_line)
if(BUILD_SHARED_LIBS)
  set(pc_private_libs " ${runtime_line}")
else()
  set(pc_libs " ${runtime_line}")
  set_property(TARGET polyoverlap PROPERTY INTERFACE_LINK_LIBRARIES ${runtime_flags})
endif()

install(TARGETS polyoverlap EXPORT polyoverlap INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/polyoverlap TYPE INCLUDE)
install(FILES LICENSE README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/polyoverlap)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/polyoverlap)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/polyoverlap)
install(EXPORT polyoverlap NAMESPACE polyoverlap:: FILE polyoverlap-targets.cmake DESTINATION ${package_directory})
write_basic_package_version_file(polyoverlap-config-version.cmake
  VERSION ${PROJECT_VERSION} COMPATIBILITY SameMinorVersion)
install(FILES cmake/polyoverlap-config.cmake ${PROJECT_BINARY_DIR}/polyoverlap-config-version.cmake
  DESTINATION ${package_directory})

file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
file(RELATIVE_PATH pc_libdir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_PREFIX} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/polyoverlap.pc.in polyoverlap.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/polyoverlap.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
