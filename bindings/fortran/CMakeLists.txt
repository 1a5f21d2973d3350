# Array descriptors differ between Fortran compilers, so the C++ code needs this one's header.
cmake_path(GET CMAKE_Fortran_COMPILER PARENT_PATH compiler_directory)
find_file(WAVEPATCH_FORTRAN_BINDING_HEADER ISO_Fortran_binding.h REQUIRED
  HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} ${CMAKE_Fortran_IMPLICIT_LINK_DIRECTORIES}
        ${compiler_directory}/..
  PATH_SUFFIXES include include/flang opt/compiler/include)
configure_file(${WAVEPATCH_FORTRAN_BINDING_HEADER} descriptors/ISO_Fortran_binding.h COPYONLY)

function(wavepatch_fortran_library name)
  wavepatch_library(${name} ${ARGN})
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/modules)
  set_target_properties(wavepatch_${name} PROPERTIES
    Fortran_MODULE_DIRECTORY ${modules}
    INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${modules}>
    INCLUDE_DIRECTORIES "")
  target_include_directories(wavepatch_${name} SYSTEM PRIVATE
    ${CMAKE_CURRENT_BINARY_DIR}/descriptors)
endfunction()

wavepatch_fortran_library(fortran_reader
  array.cpp gfortran.cpp read_arrays.cpp cell_types.f90 conditions.f90 gfortran.F90 inquiry.f90
  read_amr.F90 read_curvilinear.F90 read_grids.F90 read_interfaces.f90 read_particles.F90
  read_unstructured.F90 read_variables.f90 values.f90 wavepatch_reader.f90)
target_link_libraries(wavepatch_fortran_reader PRIVATE wavepatch::c_reader wavepatch::reader)

if(WAVEPATCH_MPI)
  wavepatch_fortran_library(fortran
    write_arrays.cpp write_pieces.cpp add_arrays.F90 describing.f90 describing_amr.f90
    describing_curvilinear.f90 describing_lists.f90 describing_unstructured.F90
    describing_variables.f90 removing.f90 write_interfaces.f90 writing.F90 wavepatch.f90)
  target_link_libraries(wavepatch_fortran
    PUBLIC wavepatch::fortran_reader MPI::MPI_Fortran
    PRIVATE wavepatch::c wavepatch::writer)
  if(MPI_Fortran_HAVE_F08_MODULE)
    target_compile_definitions(wavepatch_fortran PRIVATE WAVEPATCH_MPI_F08)
  endif()
endif()
