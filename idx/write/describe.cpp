#include "idx/write/describe.hpp"

#include <set>

#include "idx/format/block_file.hpp"
#include "idx/write/step_folders.hpp"
#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

/// The .idx file has no way to escape white space, brackets, +, # or %.
std::string plain_name(std::string name) {
  for (char& c : name) {
    const bool alphanumeric = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    const bool inner_mark = (c == '-' || c == '.') && &c != name.data();
    if (!alphanumeric && !inner_mark && static_cast<unsigned char>(c) < 0x80) c = '_';
  }
  return name;
}

std::vector<std::string> names_in_idx(const std::vector<FieldInfo>& fields) {
  std::set<std::string> taken;
  for (const FieldInfo& field : fields) taken.insert(field.name);
  std::vector<std::string> names;
  for (const FieldInfo& field : fields) {
    const std::string plain = plain_name(field.name);
    std::string& name = names.emplace_back(plain);
    for (int copy = 2; name != field.name && !taken.insert(name).second; ++copy) {
      name = concat(plain, '_', copy);
    }
  }
  return names;
}

Header first_header(const GridInfo& grid, const std::filesystem::path& path,
                    const IdxOptions& options) {
  Header header;
  header.grid = grid;
  header.names = names_in_idx(grid.fields);
  header.box = grid.geometry.extent(grid.fields[0].centering);
  header.order = HzOrder::covering(header.box.hi, grid.geometry.dimensions);
  header.block_bits = std::min(level_of(options.samples_per_block) - 1, header.order.bits());
  check_block_size(header);
  const int number_bits = header.order.bits() - header.block_bits;
  header.blocks_per_file = std::min(options.blocks_per_file, std::int64_t{1} << number_bits);
  header.file_template =
      concat("./", folder_name(path), "/%0", std::clamp((number_bits + 3) / 4, 4, 9), "x.bin");
  header.time_template = kTimeTemplate;
  return header;
}

/// The .idx file describes all steps at once, so only attributes and earlier errors may change.
void merge_grid(const GridInfo& grid, Header& header) {
  const char* rule = "all steps of IDX have the same grid and fields, but ";
  if (grid.geometry != header.grid.geometry || grid.name != header.grid.name) {
    reject(rule, "the grid's name, size, origin or spacing has changed");
  }
  for (const FieldInfo& field : grid.fields) {
    const int number = field_number(header, field.name);
    if (number == std::ssize(header.names) || grid.fields.size() != header.names.size()) {
      reject(rule, "this step has ", list_names(grid.fields), " and the dataset ",
             list_names(header.grid.fields));
    }
    FieldInfo& known = header.grid.fields[number];
    const auto shape = [](const FieldInfo& info) {
      return std::tuple(info.type, info.components, info.centering,
                        info.fill ? std::optional(to_sample(*info.fill, info.type)) : std::nullopt);
    };
    if (shape(field) != shape(known)) {
      reject(rule, "the type, components, centering or fill value of ", quote(field.name),
             " has changed");
    }
    known.attributes = field.attributes;
    for (int c = 0; c < field.components; ++c) {
      known.tolerance[c] = std::max(known.tolerance[c], field.tolerance[c]);
    }
  }
}

}  // namespace

std::string folder_name(const std::filesystem::path& path) {
  const std::string stem = path.stem().string();
  const std::string plain = plain_name(stem);
  return plain == stem ? stem : concat(plain, '-', hex(checksum(bytes_of(stem))).substr(8));
}

int field_number(const Header& header, const std::string& name) {
  const std::vector<FieldInfo>& fields = header.grid.fields;
  const auto is_named = [&](const FieldInfo& field) { return field.name == name; };
  return static_cast<int>(std::find_if(fields.begin(), fields.end(), is_named) - fields.begin());
}

Header next_header(const std::optional<Header>& earlier, const StepInfo& step,
                   const std::filesystem::path& path, const IdxOptions& options) {
  Header header = earlier ? *earlier : first_header(step.grids[0], path, options);
  merge_grid(step.grids[0], header);
  if (header.steps.contains(step.step) && options.repeat == Repeat::refuse) {
    fail(ErrorKind::exists, quote_path(path), " already has step ", step.step);
  }
  header.steps[step.step] = {step.time, step.attributes};
  if (std::ssize(header.steps) > kMostSteps) {
    fail(ErrorKind::unsupported, "an IDX dataset has at most ", kMostSteps, " steps");
  }
  header.zip = options.compression == IdxCompression::zip;
  for (const auto& [name, value] : options.attributes) header.attributes[name] = value;
  return header;
}

}  // namespace wavepatch::idx
