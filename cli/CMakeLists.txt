wavepatch_program(wavepatch_cli
  SOURCES
    arguments.cpp
    formats/array_sink.cpp
    formats/array_source.cpp
    formats/dataset_sink.cpp
    formats/dataset_source.cpp
    formats/npy.cpp
    info.cpp
    main.cpp
    progress.cpp
    report.cpp
    transfer.cpp
    verify.cpp
  LINK wavepatch::reader wavepatch::writer wavepatch_internals CLI11::CLI11
       nlohmann_json::nlohmann_json)
set_target_properties(wavepatch_cli PROPERTIES OUTPUT_NAME wavepatch)
target_compile_definitions(wavepatch_cli PRIVATE WAVEPATCH_VERSION="${PROJECT_VERSION}")
install(TARGETS wavepatch_cli)
