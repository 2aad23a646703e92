# polyoverlap_configure(TARGET): the settings that every target of this project is compiled with.
function(polyoverlap_configure target)
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wvla -Wformat=2 -Wundef
    $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>
    $<$<BOOL:${POLYOVERLAP_WERROR}>:-Werror>
    # The geometry relies on IEEE arithmetic as written, whatever flags the host is built with.
    -ffp-contract=off -fno-fast-math -fno-math-errno
    # A parent project that chose no build type still gets a fast library.
    $<$<CONFIG:>:-O3>)
endfunction()
