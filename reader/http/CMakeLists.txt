if(NOT WAVEPATCH_HTTP)
  target_sources(wavepatch_reader PRIVATE unavailable.cpp)
  return()
endif()

find_package(CURL 7.66)
if(NOT CURL_FOUND)
  message(FATAL_ERROR "WAVEPATCH_HTTP needs libcurl 7.66 or later (Debian: libcurl4-openssl-dev). "
                      "Install it, or add its prefix to CMAKE_PREFIX_PATH.")
endif()
set(sources client.cpp connection.cpp credentials.cpp error_page.cpp local_copy.cpp url.cpp
  web_files.cpp web_source.cpp)
target_sources(wavepatch_reader PRIVATE ${sources})
if(WIN32)
  # There curl includes <windows.h>, which has macros with ordinary names.
  set_source_files_properties(${sources} TARGET_DIRECTORY wavepatch_reader
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
target_link_libraries(wavepatch_reader PRIVATE CURL::libcurl)
