add_executable(soak soak.c)
polyoverlap_configure(soak)
target_link_libraries(soak PRIVATE polyoverlap_trials)
