if(POLYOVERLAP_EXAMPLES)
  add_subdirectory(command)
endif()
