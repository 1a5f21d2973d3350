#include "cli/measuring/plots/canvas.hpp"

#include <cairo/cairo-pdf.h>
#include <cairo/cairo-svg.h>

#include <cmath>
#include <numbers>

#include "wavepatch/support/text.hpp"

namespace wavepatch::cli {
namespace {

cairo_status_t append_bytes(void* bytes, const unsigned char* more, unsigned count) {
  static_cast<std::string*>(bytes)->append(reinterpret_cast<const char*>(more), count);
  return CAIRO_STATUS_SUCCESS;
}

cairo_surface_t* new_surface(PictureFormat format, int width, int height, std::string& bytes) {
  if (format == PictureFormat::png)
    return cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  return (format == PictureFormat::svg
              ? cairo_svg_surface_create_for_stream
              : cairo_pdf_surface_create_for_stream)(append_bytes, &bytes, width, height);
}

void check_cairo(cairo_status_t status) {
  if (status != CAIRO_STATUS_SUCCESS)
    detail::fail(ErrorKind::io, "cannot draw the picture: ", cairo_status_to_string(status));
}

}  // namespace

Canvas::Canvas(PictureFormat format, int width, int height, std::string& bytes)
    : format_(format),
      bytes_(bytes),
      surface_(new_surface(format, width, height, bytes), cairo_surface_destroy),
      pen_(cairo_create(surface_.get()), cairo_destroy) {
  cairo_font_options_t* options = cairo_font_options_create();
  cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
  cairo_set_font_options(pen_.get(), options);
  cairo_font_options_destroy(options);
  use({1, 1, 1});
  cairo_paint(pen_.get());
}

void Canvas::use(const Colour& colour) {
  cairo_set_source_rgb(pen_.get(), colour[0], colour[1], colour[2]);
}

double Canvas::text(const std::string& text, Spot spot, const TextStyle& style) {
  cairo_t* pen = pen_.get();
  cairo_select_font_face(pen, "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                         style.is_bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
  cairo_set_font_size(pen, style.size);
  std::string shown = detail::as_utf8(text);
  cairo_text_extents_t extents{};
  for (std::string kept = shown;; shown = kept + "...") {
    cairo_text_extents(pen, shown.c_str(), &extents);
    if (extents.x_advance <= style.most_width || kept.empty()) break;
    while ((kept.back() & 0xc0) == 0x80) kept.pop_back();
    kept.pop_back();
  }
  use(style.colour);
  cairo_move_to(pen, std::round(spot[0] - style.anchor * extents.x_advance), std::round(spot[1]));
  cairo_show_text(pen, shown.c_str());
  cairo_new_path(pen);
  return extents.x_advance;
}

void Canvas::line(const std::vector<Spot>& spots, const Colour& colour, double width,
                  bool is_dashed) {
  constexpr double kDash = 4;
  for (const Spot& spot : spots) cairo_line_to(pen_.get(), spot[0], spot[1]);
  use(colour);
  cairo_set_line_width(pen_.get(), width);
  cairo_set_dash(pen_.get(), &kDash, is_dashed ? 1 : 0, 0);
  cairo_stroke(pen_.get());
}

void Canvas::dot(Spot spot, double radius, const Colour& colour) {
  cairo_arc(pen_.get(), spot[0], spot[1], radius, 0, 2 * std::numbers::pi);
  use(colour);
  cairo_fill(pen_.get());
}

void Canvas::fill(const Area& area, const Colour& colour) {
  cairo_rectangle(pen_.get(), area.left, area.top, area.width, area.height);
  use(colour);
  cairo_fill(pen_.get());
}

void Canvas::frame(const Area& area) {
  cairo_rectangle(pen_.get(), area.left - 0.5, area.top - 0.5, area.width + 1, area.height + 1);
  line({}, {0.7, 0.7, 0.72}, 1);
}

void Canvas::image(const Area& area, int width, int height,
                   const std::function<Colour(std::size_t)>& colour_at) {
  const Surface image(cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height),
                      cairo_surface_destroy);
  check_cairo(cairo_surface_status(image.get()));
  const std::size_t stride = cairo_image_surface_get_stride(image.get());
  std::size_t next = 0;
  for (int y = height - 1; y >= 0; --y) {
    auto* row =
        reinterpret_cast<std::uint32_t*>(cairo_image_surface_get_data(image.get()) + y * stride);
    for (std::uint32_t& pixel : std::span(row, width)) {
      for (const double part : colour_at(next++))
        pixel = pixel << 8 | static_cast<std::uint32_t>(std::lround(255 * part));
    }
  }
  cairo_surface_mark_dirty(image.get());
  cairo_t* pen = pen_.get();
  cairo_save(pen);
  cairo_translate(pen, area.left, area.top);
  cairo_scale(pen, area.width / width, area.height / height);
  cairo_set_source_surface(pen, image.get(), 0, 0);
  // Averaging would hide errors, which mostly cancel.
  cairo_pattern_set_filter(cairo_get_source(pen), CAIRO_FILTER_NEAREST);
  cairo_rectangle(pen, 0, 0, width, height);
  cairo_fill(pen);
  cairo_restore(pen);
}

void Canvas::finish() {
  check_cairo(cairo_status(pen_.get()));
  if (format_ == PictureFormat::png)
    check_cairo(cairo_surface_write_to_png_stream(surface_.get(), append_bytes, &bytes_));
  cairo_surface_finish(surface_.get());
  check_cairo(cairo_surface_status(surface_.get()));
}

}  // namespace wavepatch::cli
