add_subdirectory(${PROJECT_SOURCE_DIR}/writer/adapt ${PROJECT_BINARY_DIR}/writer/adapt)
