wavepatch_program(c_cases SOURCES c/amr.c c/curvilinear.c c/failures.c c/grids.c c/main.c
                                  c/particles.c c/pointwise.c c/unstructured.c c/variables.c
                  LINK wavepatch::c m)
set_target_properties(c_cases PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

if(WAVEPATCH_FORTRAN)
  foreach(program fortran_cases fortran_cases_trapping)
    wavepatch_program(${program}
      SOURCES fortran/checks.f90 fortran/failures.f90 fortran/grids.f90 fortran/main.f90
              fortran/amr.f90 fortran/curvilinear.f90 fortran/particles.f90 fortran/unstructured.f90
              fortran/pointwise.f90 fortran/variables.f90
      LINK wavepatch::fortran)
    set_target_properties(${program} PROPERTIES Fortran_MODULE_DIRECTORY ${program})
    if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
      target_compile_options(${program} PRIVATE -O1 -Wno-compare-reals)
    endif()
  endforeach()
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    target_compile_options(fortran_cases_trapping PRIVATE
                           -ffpe-trap=invalid,zero,overflow,underflow,denormal)
  endif()
  wavepatch_program(fortran_array_forms SOURCES fortran/array_forms.F90 LINK wavepatch::fortran)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
    target_compile_options(fortran_array_forms PRIVATE -O1 -ffree-line-length-none
      -Wno-uninitialized -Wno-maybe-uninitialized -Wno-target-lifetime)
  endif()
  wavepatch_program(fortran_reader_case SOURCES fortran/reader.f90 LINK wavepatch::fortran_reader)
endif()
