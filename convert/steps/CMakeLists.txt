# The pipeline without any file format, for every front end that writes.
wavepatch_library(steps missing_samples.cpp steps.cpp)
target_link_libraries(wavepatch_steps PUBLIC wavepatch::writer)
