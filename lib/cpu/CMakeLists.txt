target_sources(polyoverlap PRIVATE cpu_backend.c dispatch.c pair_api.c pair_queries.c resident.c)

set(POLYOVERLAP_KERNEL_SOURCES chunk.c misses.c distance.c distance_chunk.c pair_kernels.c single.c touch_patch.c
  gaps.c motion.c sphere_chunk.c sphere_single.c CACHE INTERNAL "")

# polyoverlap_add_kernels(NAME FLAG...): one more copy of the core, for an instruction set.
function(polyoverlap_add_kernels isa)
  add_library(polyoverlap_${isa} OBJECT ${POLYOVERLAP_KERNEL_SOURCES})
  polyoverlap_configure(polyoverlap_${isa})
  target_include_directories(polyoverlap_${isa} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/lib)
  target_compile_definitions(polyoverlap_${isa} PRIVATE PO_ISA=${isa})
  # The core is vectorised by hand; what the compiler would add to the scalar parts only stalls on stores.
  target_compile_options(polyoverlap_${isa} PRIVATE -fno-tree-vectorize -fno-tree-slp-vectorize ${ARGN})
  target_sources(polyoverlap PRIVATE $<TARGET_OBJECTS:polyoverlap_${isa}>)
endfunction()

polyoverlap_add_kernels(baseline)

include(CheckSymbolExists)
check_symbol_exists(__x86_64__ "" POLYOVERLAP_X86_64)
if(POLYOVERLAP_X86_64)
  set(avx2 -mavx2 -mfma -mbmi -mbmi2 -mpopcnt)
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU") # It spills vectors to a stack that it does not align (bug 54412).
    list(APPEND avx2 -Wa,-muse-unaligned-vector-move)
  endif()
  polyoverlap_add_kernels(avx2 ${avx2})
  polyoverlap_add_kernels(avx512 ${avx2} -mavx512f -mavx512dq -mavx512vl)
  target_compile_definitions(polyoverlap PRIVATE PO_WITH_X86_KERNELS)
endif()
