foreach(program dump_meshes dump_particles)
  wavepatch_program(${program} SOURCES ${program}.cpp LINK wavepatch::reader wavepatch_internals)
endforeach()

if(TARGET wavepatch::catalyst_pipeline)
  foreach(program legacy_amr legacy_particles)
    wavepatch_program(${program} SOURCES ${program}.cpp
                      LINK wavepatch::catalyst_pipeline VTK::CommonDataModel MPI::MPI_CXX)
  endforeach()
endif()
