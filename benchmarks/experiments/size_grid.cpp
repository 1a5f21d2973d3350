#include "benchmarks/experiments/size_grid.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "benchmarks/experiments/options.hpp"
#include "core/geometry/patch_grid.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::cli::bench {
namespace {

using namespace detail;

SizeGrid parse_size_grid(ByteSpan text) {
  constexpr std::int64_t kLongestEdge = 1 << 20;
  SizeGrid grid;
  try {
    const nlohmann::json json = nlohmann::json::parse(text_of(text));
    grid.counts = parse_edges(json.at("rank_grid").get<std::string>(), kLongestEdge);
    json.at("results").at(0).at("rank_bytes").get_to(grid.bytes);
  } catch (const nlohmann::json::exception& error) {
    reject("it is not the output of `wavepatch bench sizes --json`: ", quote(error.what()));
  }
  if (std::ssize(grid.bytes) != volume(grid.counts)) {
    reject("it has ", grid.bytes.size(), " sizes for ", grid.counts, " ranks");
  }
  if (std::ranges::min(grid.bytes) < 0) reject("it has a negative size");
  return grid;
}

}  // namespace

SizeGrid SizeGrid::interpolated(const Index3& to) const {
  SizeGrid result{to, {}};
  for_each_index({{}, to}, [&](const Index3& at) {
    Index3 below{};
    std::array<double, 3> fraction{};
    for (int axis = 0; axis < 3; ++axis) {
      const auto count = static_cast<double>(counts[axis]);
      const double centre = (static_cast<double>(at[axis]) + 0.5) / static_cast<double>(to[axis]);
      const double place = std::clamp(centre * count - 0.5, 0.0, count - 1);
      below[axis] = static_cast<std::int64_t>(place);
      fraction[axis] = place - std::floor(place);
    }
    double sum = 0;
    for_each_index({{}, {2, 2, 2}}, [&](const Index3& corner) {
      double weight = 1;
      std::int64_t number = 0;
      for (int axis = 2; axis >= 0; --axis) {
        weight *= corner[axis] == 1 ? fraction[axis] : 1 - fraction[axis];
        number = number * counts[axis] + std::min(below[axis] + corner[axis], counts[axis] - 1);
      }
      sum += weight * bytes[number];
    });
    result.bytes.push_back(sum);
  });
  return result;
}

SizeGrid read_size_grid(const std::string& path) {
  constexpr std::uint64_t kMostBytes = 64 << 20;
  const Bytes text = read_file(path, kMostBytes);
  return in_context([&] { return quote(path); }, [&] { return parse_size_grid(text); });
}

}  // namespace wavepatch::cli::bench
