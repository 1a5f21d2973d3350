wavepatch_program(codec_benchmark SOURCES codecs.cpp contenders.cpp
                  LINK wavepatch::writer wavepatch_internals wavepatch_zfp wavepatch_hwy
                       nlohmann_json::nlohmann_json)
wavepatch_program(particle_benchmark SOURCES particles.cpp
                  LINK wavepatch::writer wavepatch::reader wavepatch_internals)
wavepatch_program(step_benchmark SOURCES simulated/counting.cpp simulated/steps.cpp
                  LINK wavepatch::writer wavepatch::reader wavepatch_internals)
wavepatch_program(amr_scaling SOURCES amr/scaling.cpp LINK wavepatch::writer wavepatch::reader)
wavepatch_program(unstructured_benchmark SOURCES unstructured/writing.cpp
                  LINK wavepatch::writer wavepatch::reader)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(slow_disk MODULE peers/slow_disk.cpp)
  set_target_properties(slow_disk PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
  target_compile_features(slow_disk PRIVATE cxx_std_20)
  target_link_libraries(slow_disk PRIVATE ${CMAKE_DL_LIBS})
  wavepatch_compile_settings(slow_disk)
endif()
add_subdirectory(in_situ)
