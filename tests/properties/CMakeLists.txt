add_library(polyoverlap_trials STATIC findings.c flight.c scene.c solids.c trial.c)
polyoverlap_configure(polyoverlap_trials)
target_link_libraries(polyoverlap_trials PUBLIC polyoverlap_oracle polyoverlap)
