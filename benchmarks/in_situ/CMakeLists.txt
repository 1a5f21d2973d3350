if(TARGET gray_scott_catalyst2_adaptor AND TARGET gray_scott_legacy_adaptor)
  wavepatch_program(in_situ_benchmark SOURCES blocked_time.cpp
    LINK gray_scott_catalyst2_adaptor gray_scott_legacy_adaptor wavepatch::writer CLI11::CLI11)
  add_dependencies(in_situ_benchmark wavepatch_catalyst WavePatch)
endif()
