wavepatch_program(reader_session SOURCES reader_session.cpp
  LINK wavepatch::reader wavepatch::writer wavepatch_internals nlohmann_json::nlohmann_json)
target_compile_options(reader_session PRIVATE -O1)
