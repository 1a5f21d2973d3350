# What reads arrays and volumes.
target_sources(wavepatch_commands PRIVATE
  array_layout.cpp
  array_source.cpp
  npy.cpp
  vtk_source.cpp)
