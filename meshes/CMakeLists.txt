# A kind of mesh adds its sources to the three libraries. Those of its folder need only the core,
# those in write/ the writer, and those in read/ the reader.
function(wavepatch_mesh_kind folder)
  file(GLOB core CONFIGURE_DEPENDS ${folder}/*.cpp)
  file(GLOB reader CONFIGURE_DEPENDS ${folder}/read/*.cpp)
  foreach(library core reader)
    target_sources(wavepatch_${library} PRIVATE ${${library}})
  endforeach()
  wavepatch_folders(wavepatch_writer ${folder}/write)
endfunction()

target_sources(wavepatch_core PRIVATE describe.cpp)
target_sources(wavepatch_reader PRIVATE read/find_stored.cpp)
wavepatch_mesh_kind(amr)
wavepatch_mesh_kind(curvilinear)
wavepatch_mesh_kind(grid)
wavepatch_mesh_kind(particles)
wavepatch_mesh_kind(unstructured)
wavepatch_mesh_kind(variable)
