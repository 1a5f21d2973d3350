wavepatch_program(codec_benchmark SOURCES codecs.cpp contenders.cpp
                  LINK wavepatch::writer wavepatch_internals wavepatch_zfp wavepatch_hwy)
add_subdirectory(in_situ)
