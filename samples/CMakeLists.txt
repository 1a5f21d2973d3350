wavepatch_program(first_read SOURCES first_read.cpp LINK wavepatch::reader)

if(WAVEPATCH_MPI)
  wavepatch_program(first_write SOURCES first_write.cpp LINK wavepatch::writer)
  wavepatch_program(gray_scott SOURCES gray_scott/main.cpp gray_scott/solver.cpp
                    LINK wavepatch::writer wavepatch::reader)
  wavepatch_program(gray_scott_restartable SOURCES gray_scott/restartable.cpp gray_scott/solver.cpp
                    LINK wavepatch::writer wavepatch::reader)
  wavepatch_program(galaxies SOURCES galaxies.cpp LINK wavepatch::writer)
  wavepatch_program(vortex_amr SOURCES vortex_amr.cpp LINK wavepatch::writer)
  wavepatch_program(pipe_bend SOURCES pipe_bend.cpp LINK wavepatch::writer)
  add_subdirectory(in_situ)
endif()
add_subdirectory(bindings)
