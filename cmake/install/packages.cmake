# The manual, and what CPack makes of the installation.
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The wavepatch developers")
set(CPACK_PACKAGE_DESCRIPTION
    "An MPI library writes grids and particles within an error bound, and ParaView opens them\nprogressively.")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(WAVEPATCH_PYTHON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS python3-numpy)
endif()

set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_PACKAGE_FILE_NAME wavepatch-${PROJECT_VERSION})
set(CPACK_VERBATIM_VARIABLES ON)
string(REGEX REPLACE "[][^$.*+?()|]" [[\\\0]] root ${PROJECT_SOURCE_DIR})
set(CPACK_SOURCE_IGNORE_FILES
    "^${root}/(build[^/]*|[.]git|[.][a-z]+_cache)(/|$)" "/__pycache__(/|$)" "[.]wvp(/|$)")
include(CPack)
