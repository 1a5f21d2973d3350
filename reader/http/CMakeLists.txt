if(NOT WAVEPATCH_HTTP)
  target_sources(wavepatch_reader PRIVATE unavailable.cpp)
  return()
endif()

find_package(CURL 7.66)
if(NOT CURL_FOUND)
  message(FATAL_ERROR "WAVEPATCH_HTTP needs libcurl 7.66 or later (Debian: libcurl4-openssl-dev). "
                      "Install it, or add its prefix to CMAKE_PREFIX_PATH.")
endif()
target_sources(wavepatch_reader PRIVATE
  client.cpp connection.cpp credentials.cpp error_page.cpp local_copy.cpp url.cpp web_files.cpp
  web_source.cpp)
target_link_libraries(wavepatch_reader PRIVATE CURL::libcurl)
