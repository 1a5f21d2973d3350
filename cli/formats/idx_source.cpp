#include "cli/formats/idx_source.hpp"

#include <numeric>
#include <set>

namespace wavepatch::cli {
namespace {

using namespace detail;

/// A field answers to its own name and to the one that it has in IDX.
std::vector<int> selected_fields(const idx::Header& header, const Arguments& arguments) {
  const std::vector<FieldInfo>& fields = header.grid.fields;
  std::set<int> numbers;
  for (const std::string& name : arguments.fields) {
    int number = 0;
    while (number < std::ssize(fields) && fields[number].name != name &&
           header.names[number] != name) {
      ++number;
    }
    if (number == std::ssize(fields)) {
      fail(ErrorKind::not_found, quote(arguments.input), " has no field ", quote(name),
           "; its fields: ", list_names(fields));
    }
    numbers.insert(number);
  }
  if (!numbers.empty()) return {numbers.begin(), numbers.end()};
  std::vector<int> all(fields.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace

Source select_from_idx(const std::shared_ptr<idx::Reader>& reader, std::int64_t step,
                       const Arguments& arguments) {
  const idx::Header& header = reader->header();
  const auto notes = header.steps.find(step);
  if (notes == header.steps.end()) {
    fail(ErrorKind::not_found, quote(arguments.input), " has no step ", step,
         "; its steps are from ", header.steps.begin()->first, " to ",
         header.steps.rbegin()->first);
  }
  Source source;
  source.info.step = step;
  source.info.time = notes->second.time;
  source.info.attributes = notes->second.attributes;
  GridInfo& grid = source.info.grids.emplace_back();
  grid.name = arguments.grid.value_or(header.grid.name);
  grid.geometry = header.grid.geometry;
  const std::vector<int> numbers = selected_fields(header, arguments);
  for (const int number : numbers) grid.fields.push_back(header.grid.fields[number]);

  source.load = [reader, step, numbers](int /*grid*/, int field, const Box& box, Buffer& buffer) {
    const FieldInfo& info = reader->header().grid.fields[numbers[field]];
    reader->read(step, numbers[field], box,
                 buffer.reserve(box.volume() * info.components * size_of(info.type)));
    return component_views<const std::byte>(std::array<const std::byte*, 1>{buffer.data()}, box, {},
                                            size_of(info.type), info.components);
  };
  return source;
}

void check_idx_step(idx::Reader& reader, std::int64_t step, const Arguments& arguments) {
  for (const int field : selected_fields(reader.header(), arguments)) reader.check(step, field);
}

}  // namespace wavepatch::cli
