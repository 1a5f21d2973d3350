set(site ${PROJECT_BINARY_DIR}/python)
if(SKBUILD)
  set(WAVEPATCH_PYTHON_INSTALL_DIR .)
elseif(NOT DEFINED WAVEPATCH_PYTHON_INSTALL_DIR)
  # The tests run with the Python that Debian's ParaView and NumPy belong to, as ./run chooses it.
  if(WAVEPATCH_TESTS AND NOT DEFINED Python_EXECUTABLE)
    if(DEFINED ENV{WAVEPATCH_PYTHON})
      set(Python_EXECUTABLE $ENV{WAVEPATCH_PYTHON})
    elseif(EXISTS /usr/bin/python3)
      set(Python_EXECUTABLE /usr/bin/python3)
    endif()
  endif()
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
  set(default lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages)
  if(Python_STDLIB MATCHES "^/usr/lib/" AND EXISTS /etc/debian_version)
    set(default lib/python3/dist-packages)
  endif()
  set(WAVEPATCH_PYTHON_INSTALL_DIR ${default}
      CACHE STRING "Where the Python package is installed, below the prefix")
endif()

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     wavepatch/*.py wavepatch/py.typed)
set(copies)
foreach(source ${sources})
  add_custom_command(OUTPUT ${site}/${source} DEPENDS ${source} VERBATIM
    COMMAND ${CMAKE_COMMAND} -E copy ${CMAKE_CURRENT_SOURCE_DIR}/${source} ${site}/${source})
  list(APPEND copies ${site}/${source})
endforeach()
add_custom_target(wavepatch_python ALL DEPENDS ${copies})
install(FILES ${sources} DESTINATION ${WAVEPATCH_PYTHON_INSTALL_DIR}/wavepatch COMPONENT python)

# xarray finds its backends in packages' metadata, which otherwise only pip would write.
if(NOT SKBUILD)
  set(metadata ${site}/wavepatch-${PROJECT_VERSION}.dist-info)
  file(CONFIGURE OUTPUT ${metadata}/METADATA
       CONTENT "Metadata-Version: 2.1\nName: wavepatch\nVersion: ${PROJECT_VERSION}\n")
  file(CONFIGURE OUTPUT ${metadata}/entry_points.txt
       CONTENT "[xarray.backends]\nwavepatch = wavepatch._xarray:WavepatchBackend\n")
  install(DIRECTORY ${metadata} DESTINATION ${WAVEPATCH_PYTHON_INSTALL_DIR} COMPONENT python)
endif()

add_subdirectory(library)
