wavepatch_library(writer
  aggregate.cpp
  async/background.cpp
  async/snapshot.cpp
  commit/committed.cpp
  commit/journal.cpp
  commit/store.cpp
  declare.cpp
  encode.cpp
  file_layout.cpp
  file_plan.cpp
  messages.cpp
  options.cpp
  overview_writer.cpp
  patch_exchange.cpp
  plan/assignment.cpp
  plan/coverage.cpp
  plan/file_cuts.cpp
  plan/rank_plan.cpp
  planner.cpp
  ranges.cpp
  ranks.cpp
  statistics.cpp
  step_files.cpp
  writer.cpp)
target_link_libraries(wavepatch_writer
  PUBLIC wavepatch::core MPI::MPI_CXX
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads)
