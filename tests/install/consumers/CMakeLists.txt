# A user's project in one LANGUAGE, which finds the installed package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES ${LANGUAGE})

function(program name source library)
  find_package(wavepatch 0.1 REQUIRED COMPONENTS ${library})
  add_executable(${name} ${SAMPLES}/${source})
  target_link_libraries(${name} PRIVATE wavepatch::${library})
endfunction()

if(LANGUAGE STREQUAL CXX)
  program(write first_write.cpp writer)
  program(read first_read.cpp reader)
elseif(LANGUAGE STREQUAL C)
  program(write bindings/heat.c c)
  program(read bindings/summary.c c_reader)
else()
  program(write bindings/heat.f90 fortran)
endif()
