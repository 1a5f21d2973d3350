wavepatch_program(codec_benchmark SOURCES codecs.cpp contenders.cpp
                  LINK wavepatch::writer wavepatch_internals wavepatch_zfp wavepatch_hwy
                       nlohmann_json::nlohmann_json)
wavepatch_program(particle_benchmark SOURCES particles.cpp
                  LINK wavepatch::writer wavepatch::reader wavepatch_internals)
wavepatch_program(amr_scaling SOURCES amr/scaling.cpp LINK wavepatch::writer wavepatch::reader)
wavepatch_program(unstructured_benchmark SOURCES unstructured/writing.cpp
                  LINK wavepatch::writer wavepatch::reader)
add_subdirectory(in_situ)
