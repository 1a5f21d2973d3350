#pragma once

#include <cairo/cairo.h>

#include <memory>

#include "cli/measuring/plots/drawing.hpp"

namespace wavepatch::cli {

using Colour = std::array<double, 3>;
/// In pixels, from the upper left corner.
using Spot = std::array<double, 2>;

struct Area {
  double left;
  double top;
  double width;
  double height;

  [[nodiscard]] double right() const { return left + width; }
  [[nodiscard]] double bottom() const { return top + height; }
};

constexpr Colour kInk{0.12, 0.12, 0.14};
constexpr Colour kFaintInk{0.42, 0.42, 0.45};

struct TextStyle {
  double size = 12;
  /// The part of the text that lies left of its spot.
  double anchor = 0;
  Colour colour = kInk;
  bool is_bold = false;
  /// Longer text is cut short.
  double most_width = 1e9;
};

using Surface = std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)>;

/// A white page, which becomes the bytes of a file.
class Canvas {
 public:
  Canvas(PictureFormat format, int width, int height, std::string& bytes);

  /// The spot is on the baseline. Returns the width.
  double text(const std::string& text, Spot spot, const TextStyle& style = {});
  void line(const std::vector<Spot>& spots, const Colour& colour, double width,
            bool is_dashed = false);
  void dot(Spot spot, double radius, const Colour& colour);
  void fill(const Area& area, const Colour& colour);
  void frame(const Area& area);
  /// The colours go by rows from the bottom up.
  void image(const Area& area, int width, int height,
             const std::function<Colour(std::size_t)>& colour_at);

  /// Throws if anything has failed.
  void finish();

 private:
  void use(const Colour& colour);

  PictureFormat format_;
  std::string& bytes_;
  Surface surface_;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen_;
};

}  // namespace wavepatch::cli
