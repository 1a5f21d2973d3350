# The parsers of files that are converted, without the rest of that library and without VTK.
find_package(ZLIB REQUIRED)
set(parsers arrays/array_layout.cpp arrays/byte_order.cpp arrays/encoded_samples.cpp
  arrays/file_array.cpp arrays/npy.cpp arrays/raw_file.cpp arrays/text_header.cpp
  plotfile/header_lines.cpp plotfile/multifab.cpp plotfile/plot_header.cpp
  plotfile/plot_particles.cpp volumes/meta_image.cpp volumes/nrrd.cpp volumes/volume.cpp)
list(TRANSFORM parsers PREPEND ${PROJECT_SOURCE_DIR}/convert/)
add_library(fuzzed_parsers STATIC ${parsers})
set_target_properties(fuzzed_parsers PROPERTIES UNITY_BUILD ${WAVEPATCH_UNITY} UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(fuzzed_parsers PUBLIC ${PROJECT_SOURCE_DIR}/convert/include)
target_link_libraries(fuzzed_parsers PUBLIC
  wavepatch::idx wavepatch::reader wavepatch::recording wavepatch_internals ZLIB::ZLIB)

wavepatch_program(fuzzer
  SOURCES codecs.cpp datasets.cpp fuzzer.cpp imports.cpp plotfiles.cpp settings.cpp wrapped.cpp
          chunk_codecs.cpp curvilinear_datasets.cpp unstructured_datasets.cpp
  LINK fuzzed_parsers nlohmann_json::nlohmann_json wavepatch_hwy wavepatch_zfp)
target_compile_definitions(fuzzer PRIVATE $<TARGET_PROPERTY:wavepatch_core,COMPILE_DEFINITIONS>)
foreach(function XXH3_64bits_withSeed XXH3_64bits_withSeed_dispatch stream_rtell
                 _ZN9wavepatch6detail12random_tokenEv)
  target_link_options(fuzzer PRIVATE LINKER:--wrap=${function})
endforeach()

if(WAVEPATCH_SANITIZE STREQUAL "address")
  foreach(target wavepatch_core wavepatch_reader wavepatch_idx wavepatch_recording fuzzed_parsers)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  file(GLOB options ${PROJECT_SOURCE_DIR}/writer/options/*.cpp)
  set_property(SOURCE ${options} TARGET_DIRECTORY wavepatch_writer
               APPEND PROPERTY COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  target_sources(fuzzer PRIVATE replay.cpp)
endif()

# Sanitizers reserve terabytes of addresses, so this cannot run under them.
if(NOT WAVEPATCH_SANITIZE)
  find_package(GTest REQUIRED)
  wavepatch_program(limits_tests
    SOURCES dataset_limits_test.cpp import_limits_test.cpp
    LINK fuzzed_parsers nlohmann_json::nlohmann_json GTest::gtest_main)
  add_test(NAME limits COMMAND limits_tests)
  set_tests_properties(limits PROPERTIES TIMEOUT 300)
  foreach(target fuzzed_parsers fuzzer limits_tests)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
endif()

wavepatch_program(planted_faults SOURCES ../sanitize/planted_faults.cpp LINK Threads::Threads)
target_compile_features(planted_faults PRIVATE cxx_std_20)
