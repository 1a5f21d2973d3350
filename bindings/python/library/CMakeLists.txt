wavepatch_library(python_calls
  amr.cpp conventions.cpp curvilinear.cpp describing.cpp open_writer.cpp paraview/proxy.cpp
  paraview/reader.cpp paraview/saving.cpp reading.cpp removing.cpp scratch_file.cpp surveying.cpp
  unstructured.cpp values.cpp variables.cpp writing.cpp)
add_subdirectory(measuring)
target_link_libraries(wavepatch_python_calls PUBLIC wavepatch::adapt wavepatch::proxy)

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
if(NOT WIN32 AND NOT APPLE)
  set(link_options LINKER:--version-script=${exports} LINKER:--as-needed)
endif()

# wavepatch/_library.py loads it by this name.
function(wavepatch_python_library name communicator)
  set(target wavepatch_python_${name})
  add_library(${target} MODULE entry.cpp ${communicator})
  target_link_libraries(${target} PRIVATE wavepatch::python_calls wavepatch_internals)
  target_link_options(${target} PRIVATE ${link_options})
  set_target_properties(${target} PROPERTIES
    PREFIX ""
    OUTPUT_NAME lib${name}
    LIBRARY_OUTPUT_DIRECTORY ${site}/wavepatch
    LINK_DEPENDS ${exports})
  wavepatch_compile_settings(${target})
  add_dependencies(wavepatch_python ${target})
  install(TARGETS ${target} DESTINATION ${WAVEPATCH_PYTHON_INSTALL_DIR}/wavepatch COMPONENT python)
endfunction()

# Only writing with a communicator loads MPI.
wavepatch_python_library(wavepatch without_mpi.cpp)
if(WAVEPATCH_MPI OR (SKBUILD AND MPI_CXX_FOUND))
  wavepatch_python_library(wavepatch_mpi with_mpi.cpp)
endif()
