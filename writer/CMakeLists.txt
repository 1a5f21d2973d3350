wavepatch_library(writer
  async/await_files.cpp
  async/background.cpp
  async/exit_status.cpp
  async/snapshot.cpp
  chunks/write_chunks.cpp
  commit/committed.cpp
  commit/flaws.cpp
  commit/folder.cpp
  commit/journal.cpp
  commit/local_files.cpp
  commit/lock.cpp
  commit/owner.cpp
  commit/shared_folders.cpp
  commit/side_files.cpp
  commit/store.cpp
  commit/take_over.cpp
  declare/declare.cpp
  declare/declare_array.cpp
  declare/declare_field.cpp
  declare/declare_table.cpp
  declare/merge.cpp
  options/checks.cpp
  options/settings.cpp
  options/table.cpp
  extend/carry_over.cpp
  extend/carry_over_chunks.cpp
  extend/carrying.cpp
  extend/written_step.cpp
  files/shared_files.cpp
  files/step_files.cpp
  tables/chunk_encoder.cpp
  tables/exchange.cpp
  tables/file_writer.cpp
  tables/leaves.cpp
  tables/positions.cpp
  tables/records.cpp
  tables/routes.cpp
  tables/tolerances.cpp
  tables/write_tables.cpp
  patches/aggregate.cpp
  patches/encode.cpp
  patches/file_layout.cpp
  patches/file_plan.cpp
  patches/hidden_samples.cpp
  patches/overview_writer.cpp
  patches/patch_exchange.cpp
  patches/planner.cpp
  patches/ranges.cpp
  patches/survey_field.cpp
  pipeline.cpp
  plan/assignment.cpp
  plan/coverage.cpp
  plan/file_cuts.cpp
  plan/table_files.cpp
  plan/rank_plan.cpp
  plan/space_split.cpp
  plan/space_tree.cpp
  ranks/parcels.cpp
  ranks/ranks.cpp
  repair/repair.cpp
  repair/repair_plan.cpp
  repair/survey.cpp
  share/shared_parts.cpp
  step/reductions.cpp
  step/statistics.cpp
  writer.cpp)
target_link_libraries(wavepatch_writer
  PUBLIC wavepatch::core
  PRIVATE Threads::Threads)

if(WAVEPATCH_MPI OR (SKBUILD AND MPI_CXX_FOUND))
  set(with_mpi mpi/communicator.cpp mpi/finalize_hook.cpp mpi/transfers.cpp mpi/writer.cpp)
  target_sources(wavepatch_writer PRIVATE ${with_mpi})
  # In objects of their own, so that what writes from one process does not come to need MPI.
  set_source_files_properties(${with_mpi} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(wavepatch_writer PUBLIC MPI::MPI_CXX)
else()
  target_compile_definitions(wavepatch_writer PUBLIC WAVEPATCH_WITHOUT_MPI)
endif()

