# What is installed are shared libraries that export only the public API. They are linked from the
# objects of the static ones, which the project's own programs use since they need the internals.
include(CheckLinkerFlag)
include(CMakePackageConfigHelpers)
set(here ${CMAKE_CURRENT_LIST_DIR})
check_linker_flag(CXX "LINKER:--version-script=${here}/cxx.map" WAVEPATCH_HAVE_VERSION_SCRIPTS)

# wavepatch_shared(<name> MAP <symbols> OBJECTS <static libraries> [ABOVE <shared libraries>]
#                  [INTERFACE <what users link too>] [DESCRIPTION <for pkg-config>] [CFLAGS ...])
function(wavepatch_shared name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "MAP;DESCRIPTION;CFLAGS" "OBJECTS;ABOVE;INTERFACE")
  if(NOT TARGET wavepatch_${name})
    return()
  endif()
  set(target wavepatch_${name}_shared)
  add_library(${target} SHARED)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME wavepatch_${name} INSTALL_RPATH ${origin}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  set(requires "")
  foreach(lower ${ARG_ABOVE})
    target_link_libraries(${target} PUBLIC wavepatch_${lower}_shared)
    string(REPLACE _ - dashed ${lower})
    string(APPEND requires "wavepatch-${dashed} ")
  endforeach()
  foreach(static ${ARG_OBJECTS})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:wavepatch_${static}>)
    target_link_libraries(${target} PRIVATE wavepatch_${static})
  endforeach()
  target_link_libraries(${target} INTERFACE "$<INSTALL_INTERFACE:${ARG_INTERFACE}>")
  if(WAVEPATCH_HAVE_VERSION_SCRIPTS)
    if(c_reader IN_LIST ARG_ABOVE)
      # First in line, or the linker may take a second error message out of the static library.
      target_link_options(${target} PRIVATE
                          LINKER:--no-as-needed $<TARGET_FILE:wavepatch_c_reader_shared>)
    endif()
    target_link_options(${target} PRIVATE LINKER:--version-script=${here}/${ARG_MAP}.map
                        LINKER:--exclude-libs,ALL LINKER:--as-needed)
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${here}/${ARG_MAP}.map)
  endif()
  if(NOT ARG_MAP STREQUAL bindings)
    target_compile_features(${target} INTERFACE cxx_std_20)
  endif()
  install(TARGETS ${target} EXPORT wavepatch INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

  if(ARG_DESCRIPTION)
    string(REPLACE _ - dashed ${name})
    file(RELATIVE_PATH up_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
    configure_file(${here}/wavepatch.pc.in pkgconfig/wavepatch-${dashed}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/pkgconfig/wavepatch-${dashed}.pc
            DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()

wavepatch_shared(reader MAP cxx OBJECTS reader core
                 DESCRIPTION "Reads wavepatch datasets from C++20")
wavepatch_shared(c_reader MAP bindings OBJECTS c_reader
                 DESCRIPTION "Reads wavepatch datasets from C")
if(WAVEPATCH_MPI)
  wavepatch_shared(writer MAP cxx OBJECTS writer core INTERFACE MPI::MPI_CXX
                   DESCRIPTION "Writes wavepatch datasets from C++20; compile with mpicxx")
  wavepatch_shared(c MAP bindings OBJECTS c ABOVE c_reader CFLAGS -DWAVEPATCH_WITH_MPI
                   DESCRIPTION "Writes and reads wavepatch datasets from C; compile with mpicc")
  target_compile_definitions(wavepatch_c_shared INTERFACE WAVEPATCH_WITH_MPI)
else()
  wavepatch_shared(writer MAP cxx OBJECTS writer core CFLAGS -DWAVEPATCH_WITHOUT_MPI
                   DESCRIPTION "Writes wavepatch datasets from C++20, in one process")
  target_compile_definitions(wavepatch_writer_shared INTERFACE WAVEPATCH_WITHOUT_MPI)
  wavepatch_shared(c MAP bindings OBJECTS c ABOVE c_reader
                   DESCRIPTION "Writes and reads wavepatch datasets from C, in one process")
endif()
wavepatch_shared(idx MAP cxx OBJECTS idx ABOVE writer
                 DESCRIPTION "Writes IDX datasets from C++20")
wavepatch_shared(fortran_reader MAP bindings OBJECTS fortran_reader ABOVE c_reader
                 CFLAGS [[-I${includedir}/wavepatch/fortran]]
                 DESCRIPTION "Reads wavepatch datasets from Fortran")
wavepatch_shared(fortran MAP bindings OBJECTS fortran ABOVE fortran_reader c c_reader
                 INTERFACE MPI::MPI_Fortran
                 DESCRIPTION "Writes and reads wavepatch datasets from Fortran; compile with mpifort")
wavepatch_shared(catalyst_pipeline MAP pipeline OBJECTS catalyst_pipeline
                 INTERFACE ParaView::Catalyst)

set(headers core/include/ reader/include/ writer/include/ bindings/c/include/)
if(TARGET wavepatch_idx)
  list(APPEND headers idx/include/)
endif()
if(TARGET wavepatch_catalyst_pipeline)
  list(APPEND headers catalyst/legacy/include/)
endif()
install(DIRECTORY ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} PATTERN support EXCLUDE)
if(TARGET wavepatch_fortran_reader)
  set(modules ${CMAKE_INSTALL_INCLUDEDIR}/wavepatch/fortran)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/bindings/fortran/modules/ DESTINATION ${modules})
  target_include_directories(wavepatch_fortran_reader_shared INTERFACE $<INSTALL_INTERFACE:${modules}>)
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/wavepatch)
configure_package_config_file(${here}/wavepatch-config.cmake.in package/wavepatch-config.cmake
                              INSTALL_DESTINATION ${package} NO_SET_AND_CHECK_MACRO)
# Programs written against a release keep building with every later one.
write_basic_package_version_file(package/wavepatch-config-version.cmake
                                 COMPATIBILITY AnyNewerVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package})
install(EXPORT wavepatch NAMESPACE wavepatch:: FILE wavepatch-targets.cmake DESTINATION ${package})
