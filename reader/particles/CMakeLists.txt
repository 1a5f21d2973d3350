target_sources(wavepatch_reader PRIVATE
  ../file_sections.cpp
  ../refine/particle_plan.cpp
  conditions.cpp
  particle_file.cpp
  particle_set.cpp
  read_slices.cpp
  slice_plan.cpp)
