# Included in LAMMPS's build, whose files all start with the same costly header.
cmake_language(DEFER CALL target_precompile_headers lammps PRIVATE
  "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_SOURCE_DIR}/../src/pointers.h>")
