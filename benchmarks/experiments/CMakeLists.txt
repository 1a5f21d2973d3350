# `wavepatch bench` starts this program.
wavepatch_program(wavepatch_bench
  SOURCES
    balance.cpp
    bricks.cpp
    byte_stream.cpp
    contest.cpp
    dry_run.cpp
    played_plan.cpp
    experiment.cpp
    field_source.cpp
    main.cpp
    options.cpp
    page_cache.cpp
    pipelines.cpp
    plan.cpp
    reads.cpp
    results.cpp
    s3d.cpp
    s3d_contenders.cpp
    selection.cpp
    setting.cpp
    shared_file.cpp
    size_grid.cpp
    sizes.cpp
    status.cpp
    workload.cpp
  LINK wavepatch::commands wavepatch_internals CLI11::CLI11 nlohmann_json::nlohmann_json)
set_target_properties(wavepatch_bench PROPERTIES OUTPUT_NAME wavepatch-bench)
add_dependencies(wavepatch_cli wavepatch_bench)
install(TARGETS wavepatch_bench)
