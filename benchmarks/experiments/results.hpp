#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "wavepatch/box.hpp"

namespace wavepatch::cli::bench {

/// Starts the name of every figure that is computed from a model, and not measured.
constexpr std::string_view kModelled = "model_";

struct Figure {
  using List = std::vector<double>;

  Figure(std::string figure, std::string_view text)
      : name(std::move(figure)), value(std::string(text)) {}
  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  Figure(std::string figure, T number)
      : name(std::move(figure)), value(static_cast<double>(number)) {}
  /// Tables leave lists out.
  template <class T>
  Figure(std::string figure, const std::vector<T>& list)
      : name(std::move(figure)), value(List(list.begin(), list.end())) {}
  /// As the options take it, such as "64,64,32".
  Figure(std::string figure, const Index3& size);

  std::string name;
  std::variant<double, std::string, List> value;
};

/// In the order in which they are shown.
using Figures = std::vector<Figure>;

void extend(Figures& figures, const Figures& more);
/// The figure of that name, which is there and is a number.
double number_in(const Figures& figures, std::string_view name);
/// The medians of runs that have the same figures, with the fastest and the slowest "seconds".
Figures medians_of(const std::vector<Figures>& runs);

/// The least and the most of some loads, the most over the mean, and the list.
template <class T>
Figures spread_of(const std::string& name, const std::vector<T>& loads) {
  double sum = 0;
  for (const T load : loads) sum += static_cast<double>(load);
  const auto [least, most] = std::minmax_element(loads.begin(), loads.end());
  const double mean = sum / static_cast<double>(loads.size());
  return {{name + "_min", *least},
          {name + "_max", *most},
          {name + "_imbalance", mean > 0 ? static_cast<double>(*most) / mean : 1},
          {name, loads}};
}

struct Results {
  Figures setting{};
  /// Each starts with its "name".
  std::vector<Figures> rows{};
  Figures conclusion{};
  /// The table has a column for each row.
  bool sideways = false;
};

/// Names and values, without the lists.
std::string line_of(const Figures& figures);
std::string as_table(const Results& results);
std::string as_json(const Results& results);
/// Each line has the setting and the conclusion too, so that several runs can be joined.
std::string as_csv(const Results& results);

}  // namespace wavepatch::cli::bench
