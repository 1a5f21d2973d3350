target_sources(wavepatch_python_calls PRIVATE calls.cpp)
