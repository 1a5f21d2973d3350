wavepatch_find_library(cairo cairo/cairo.h libcairo2-dev)

# A module beside those of the formats, so that only --plot loads Cairo.
add_library(wavepatch_plots_formats MODULE canvas.cpp chart.cpp slice_view.cpp sweep_picture.cpp)
target_link_libraries(wavepatch_plots_formats
  PRIVATE wavepatch_internals wavepatch::measure wavepatch_cairo)
set_target_properties(wavepatch_plots_formats PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wavepatch)
wavepatch_compile_settings(wavepatch_plots_formats)
add_dependencies(wavepatch_commands wavepatch_plots_formats)
install(TARGETS wavepatch_plots_formats LIBRARY DESTINATION lib/wavepatch)
