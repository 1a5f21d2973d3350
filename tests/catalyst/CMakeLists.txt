wavepatch_program(dump_particles SOURCES dump_particles.cpp
                  LINK wavepatch::reader wavepatch_internals)

if(TARGET wavepatch::catalyst_pipeline)
  wavepatch_program(legacy_particles SOURCES legacy_particles.cpp
                    LINK wavepatch::catalyst_pipeline VTK::CommonDataModel MPI::MPI_CXX)
endif()
