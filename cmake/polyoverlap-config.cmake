include("${CMAKE_CURRENT_LIST_DIR}/polyoverlap-targets.cmake")
