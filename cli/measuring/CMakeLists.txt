target_sources(wavepatch_commands PRIVATE commands.cpp)
