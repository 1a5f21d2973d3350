#include "convert/plotfile/multifab.hpp"

#include <algorithm>
#include <numeric>

#include "convert/arrays/text_header.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

constexpr std::size_t kMostOpenFiles = 64;
constexpr std::size_t kLongestFabLine = 512;
/// A description of reals is 8 and eight numbers for their format, and then their width and the
/// places of their bytes.
constexpr std::size_t kPlaceOfWidth = 9;

/// Takes a description of IEEE reals off the front of `numbers`. Nothing if there is none.
std::optional<ArrayLayout> take_reals(std::span<const std::int64_t>& numbers) {
  if (numbers.size() <= kPlaceOfWidth) return std::nullopt;
  const std::int64_t width = numbers[kPlaceOfWidth];
  if ((width != 4 && width != 8) || numbers[1] != 8 * width ||
      numbers[2] != (width == 4 ? 8 : 11) || numbers.size() <= kPlaceOfWidth + width) {
    return std::nullopt;
  }
  const std::span order = numbers.subspan(kPlaceOfWidth + 1, width);
  numbers = numbers.subspan(kPlaceOfWidth + 1 + width);
  const bool big_endian = order[0] == 1;
  for (std::int64_t i = 0; i < width; ++i) {
    if (order[i] != (big_endian ? i + 1 : width - i)) return std::nullopt;
  }
  return ArrayLayout{.type = width == 4 ? Type::float32 : Type::float64, .big_endian = big_endian};
}

std::string fab_line(const File& file, std::uint64_t offset) {
  const std::uint64_t size = file.size();
  std::string text(std::min<std::uint64_t>(kLongestFabLine, size - std::min(size, offset)), ' ');
  file.read(offset, std::as_writable_bytes(std::span(text)));
  const std::size_t end = text.find('\n');
  return text.starts_with("FAB") && end != std::string::npos ? text.substr(0, end + 1) : "";
}

/// They are not needed, but a header without them was cut, and then other files may be too.
void skip_ranges(HeaderLines& in) {
  for (const char* what : {"the boxes' lowest values", "the boxes' highest values"}) {
    in.line(what);
    for (auto left = in.integers(what, 2)[0]; left > 0; --left) in.line(what);
  }
}

}  // namespace

const File& OpenFiles::open(const fs::path& path) {
  if (files_.size() >= kMostOpenFiles && !files_.contains(path)) files_.clear();
  return files_.try_emplace(path, path, File::Access::read).first->second;
}

MultiFab::MultiFab(const fs::path& path, int dimensions)
    : header_(path.string() + "_H"), dimensions_(dimensions) {
  HeaderLines in(header_);
  has_fab_lines_ = in.integer("the version", 1, 4) == 1;
  in.line("how the files were written");
  components_ = static_cast<int>(in.integer("the number of components", 0, INT32_MAX));
  const std::vector<std::int64_t> ghosts = in.integers("the number of ghost layers", 1);
  for (int axis = 0; axis < dimensions; ++axis) {
    ghosts_[axis] = ghosts[std::ssize(ghosts) < dimensions ? 0 : axis];
    if (ghosts_[axis] < 0 || ghosts_[axis] > 1 << 20)
      in.refuse("there cannot be ", ghosts_[axis], " ghost layers");
  }
  read_boxes(in);
  if (cells_.empty()) return;
  if (has_fab_lines_) skip_ranges(in);

  std::string description =
      has_fab_lines_ ? fab_line(File(files_[fabs_[0].file], File::Access::read), fabs_[0].offset)
                     : "";
  while (!has_fab_lines_ && !in.done() && !description.starts_with("(("))
    description = in.line("the format of the numbers");
  const std::vector<std::int64_t> all = integers_in(trimmed(description));
  std::span<const std::int64_t> numbers = all;
  const std::optional<ArrayLayout> reals = take_reals(numbers);
  if (!reals) {
    fail(ErrorKind::damaged, quote_path(has_fab_lines_ ? files_[fabs_[0].file] : header_),
         " is cut or damaged, or its numbers are not IEEE floats of 4 or 8 bytes");
  }
  reals_ = *reals;
}

void MultiFab::read_boxes(HeaderLines& in) {
  const std::int64_t count = in.integer("the number of boxes", 0, kMostListedBoxes);
  std::vector<std::pair<Box, Fab>> boxes;
  for (std::int64_t i = 0; i < count; ++i) {
    const TypedBox typed = in.boxes("a box", dimensions_, 1)[0];
    if (i == 0) nodal_ = typed.nodal;
    boxes.emplace_back(cells_under(typed.box, nodal_), Fab());
    if (typed.nodal != nodal_ || boxes.back().first.empty())
      in.refuse("the box is not centred as the first, or has no cell");
  }
  in.line("the end of the boxes");
  in.integer("the number of boxes", count, count);
  std::map<std::string, std::size_t> numbers;
  for (auto& [box, fab] : boxes) {
    const std::vector<std::string> words = words_of(in.line("the file of a box"));
    const auto offset = words.size() == 3 && words[0] == "FabOnDisk:"
                            ? parse_number<std::int64_t>(words[2])
                            : std::nullopt;
    if (!offset || *offset < 0) in.refuse("the file and the offset of a box should be there");
    const auto [entry, is_new] = numbers.emplace(words[1], files_.size());
    if (is_new) files_.push_back(in.path_of(words[1]));
    fab = {entry->second, static_cast<std::uint64_t>(*offset)};
  }
  std::ranges::stable_sort(boxes, in_row_order, [](const auto& entry) { return entry.first; });
  for (const auto& [box, fab] : boxes) {
    cells_.push_back(box);
    fabs_.push_back(fab);
  }
}

Box MultiFab::stored_box(std::size_t box) const {
  return samples_on(cells_[box], nodal_).grown(ghosts_);
}

ArrayLayout MultiFab::layout_of(std::size_t box, const File& file) const {
  const auto refuse = [&](const auto&... parts) {
    fail(ErrorKind::damaged, quote_path(files_[fabs_[box].file]), " is cut or damaged: the box ",
         cells_[box], ", at byte ", fabs_[box].offset, parts...);
  };
  ArrayLayout layout = reals_;
  layout.size = stored_box(box).size();
  layout.header_bytes = fabs_[box].offset;
  if (has_fab_lines_) {
    const std::string line = fab_line(file, fabs_[box].offset);
    const std::vector<std::int64_t> all = integers_in(trimmed(line));
    std::span<const std::int64_t> numbers = all;
    const std::optional<ArrayLayout> reals = take_reals(numbers);
    const auto stored =
        std::ssize(numbers) == 3 * dimensions_ + 1 ? typed_box(numbers, dimensions_) : std::nullopt;
    if (!reals || !stored || reals->type != type() || stored->box != stored_box(box) ||
        numbers.back() != components_) {
      refuse(", does not start as ", quote_path(header_), " says");
    }
    layout.big_endian = reals.value().big_endian;
    layout.header_bytes += line.size();
  }
  if (static_cast<double>(layout.header_bytes) + array_bytes(layout) * components_ >
      static_cast<double>(file.size())) {
    refuse(", does not end within its ", file.size(), " bytes");
  }
  return layout;
}

void MultiFab::check_files() const {
  std::vector<std::size_t> last(files_.size(), fabs_.size());
  for (std::size_t box = 0; box < fabs_.size(); ++box) {
    std::size_t& latest = last[fabs_[box].file];
    if (latest == fabs_.size() || fabs_[box].offset > fabs_[latest].offset) latest = box;
  }
  for (const std::size_t box : last)
    std::ignore = layout_of(box, File(files_[fabs_[box].file], File::Access::read));
}

void MultiFab::read(std::size_t box, int first_component, int count, const Box& part, void* out,
                    OpenFiles& files) const {
  const File& file = files.open(files_[fabs_[box].file]);
  ArrayLayout layout = layout_of(box, file);
  const auto component_bytes = static_cast<std::uint64_t>(array_bytes(layout));
  layout.header_bytes += first_component * component_bytes;

  // Whole rows and planes take far fewer reads, where they are not much larger.
  const Box wanted = shifted(part, negated(stored_box(box).lo));
  Box loaded = wanted;
  for (int axis = 0; axis < 2 && layout.size[axis] <= (axis == 0 ? 8 : 2) * wanted.size()[axis];
       ++axis) {
    loaded.lo[axis] = 0;
    loaded.hi[axis] = layout.size[axis];
  }
  const std::size_t width = size_of(type());
  Buffer buffer;
  for (int c = 0; c < count; ++c, layout.header_bytes += component_bytes) {
    copy_box(load_box(file, layout, loaded, buffer)[0],
             packed_view(static_cast<std::byte*>(out) + c * part.volume() * width, wanted, width),
             wanted, width);
  }
}

}  // namespace wavepatch::convert
