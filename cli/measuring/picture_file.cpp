#include "cli/measuring/picture_file.hpp"

#include <fstream>

#include "wavepatch/convert/inputs.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::cli {
namespace {

using namespace detail;

PictureFormat picture_format_of(const fs::path& path) {
  const std::string extension = lower_case(path_text(path.extension()));
  if (extension == ".png") return PictureFormat::png;
  if (extension == ".svg") return PictureFormat::svg;
  if (extension == ".pdf") return PictureFormat::pdf;
  throw convert::UsageError("--plot: ", quote_path(path), " must end in .png, .svg or .pdf");
}

}  // namespace

PictureFile::PictureFile(const std::string& path, bool may_overwrite)
    : path_(to_path(path)),
      format_(picture_format_of(path_)),
      draw_(reinterpret_cast<decltype(draw_)>(convert::plotting_function("wavepatch_draw_sweep"))) {
  std::error_code ignored;
  if (path_.has_parent_path() && !fs::is_directory(path_.parent_path(), ignored))
    fail(ErrorKind::not_found, "the folder ", quote_path(path_.parent_path()), " does not exist");
  if (!may_overwrite && fs::exists(path_, ignored))
    fail(ErrorKind::exists, quote(path), " exists; give --overwrite or choose another name");
}

void PictureFile::draw(const measure::Sweep& sweep) const {
  std::string bytes;
  draw_(sweep, format_, bytes);
  std::ofstream file(path_, std::ios::binary);
  file << bytes;
  file.close();
  if (!file)
    fail(ErrorKind::io, "cannot write ", quote_path(path_), ": ",
         std::generic_category().message(errno));
}

}  // namespace wavepatch::cli
