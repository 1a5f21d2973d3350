# libcurl for HTTP and HTTPS alone. TLS is the system's on Windows, and Mbed TLS elsewhere.
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_POLICY_DEFAULT_CMP0126 NEW)
foreach(option BUILD_SHARED_LIBS BUILD_CURL_EXE BUILD_EXAMPLES BUILD_TESTING BUILD_LIBCURL_DOCS
               BUILD_MISC_DOCS ENABLE_CURL_MANUAL PICKY_COMPILER CURL_USE_PKGCONFIG CURL_USE_LIBPSL
               CURL_USE_LIBSSH2 CURL_BROTLI CURL_ZSTD USE_LIBIDN2 USE_NGHTTP2
               CURL_ENABLE_EXPORT_TARGET)
  set(${option} OFF CACHE STRING "")
endforeach()
foreach(option HTTP_ONLY BUILD_STATIC_LIBS CURL_DISABLE_INSTALL CURL_DISABLE_NTLM CURL_DISABLE_DOH)
  set(${option} ON CACHE STRING "")
endforeach()
# It would mark its public functions for export. Without it, the toolchain hides all.
set(CURL_HIDDEN_SYMBOLS OFF)
# With IPv6 it would need frameworks of Apple's SDK.
if(APPLE)
  set(ENABLE_IPV6 OFF CACHE STRING "")
endif()
# The reader looks for the certificates when it runs.
set(CURL_CA_BUNDLE none CACHE STRING "")
set(CURL_CA_PATH none CACHE STRING "")

set(ZLIB_INCLUDE_DIR ${SOURCES}/zlib)
set(ZLIB_LIBRARY z)
add_library(ZLIB::ZLIB INTERFACE IMPORTED)
target_include_directories(ZLIB::ZLIB INTERFACE ${ZLIB_INCLUDE_DIR})

if(WIN32)
  set(CURL_USE_SCHANNEL ON)
  set(linked ws2_32 iphlpapi bcrypt crypt32 secur32 advapi32)
else()
  # Several threads may each have a connection.
  set(threads MBEDTLS_THREADING_C MBEDTLS_THREADING_PTHREAD)
  static_library(mbedtls mbedtls FILES library/*.c INCLUDE include DEFINE ${threads})
  add_compile_definitions(${threads})
  set(CURL_USE_MBEDTLS ON)
  set(MBEDTLS_INCLUDE_DIR ${SOURCES}/mbedtls/include)
  foreach(part MBEDTLS MBEDX509 MBEDCRYPTO)
    set(${part}_LIBRARY mbedtls)
  endforeach()
  set(linked "\${CMAKE_CURRENT_LIST_DIR}/../../libmbedtls.a")
endif()

add_subdirectory(${SOURCES}/curl curl)
install(TARGETS libcurl_static)
headers(curl/include .)
configure_file(CURLConfig.cmake.in CURLConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/CURLConfig.cmake DESTINATION lib/cmake/CURL)
