wavepatch_library(reader
  batch_reader.cpp
  chunk_reader.cpp
  data_file.cpp
  dataset.cpp
  field.cpp
  patch_cache.cpp
  read_plan.cpp
  refine/level_plan.cpp
  refine/meshes.cpp
  refine/viewport.cpp
  step.cpp
  storage.cpp
  stored_step.cpp
  value_query.cpp
  verify.cpp)
target_link_libraries(wavepatch_reader PUBLIC wavepatch::core)
