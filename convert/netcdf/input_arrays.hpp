#pragma once

#include <map>
#include <optional>

#include "convert/netcdf/cf.hpp"
#include "wavepatch/convert/request.hpp"

namespace wavepatch::convert::netcdf {

struct InputArray {
  /// As it is within a step, without its texts.
  VariableInfo info;
  /// Its place in the file's contents.
  std::size_t number = 0;
  /// In the file. It is -1 if the array lacks the dimension of time.
  int time_axis = -1;
  /// Those of its grid. Empty for a variable.
  std::vector<std::string> grid_dimensions{};
  bool is_taken = false;
};

/// Sorts a file's arrays into fields, variables and coordinates, and picks those that the request
/// takes. It reads no values.
class InputArrays {
 public:
  /// Throws if the request takes what is absent or cannot be stored.
  InputArrays(const FileContents& contents, const Request& request);

  /// Those that the request takes, in the file's order.
  [[nodiscard]] std::vector<const InputArray*> taken() const;
  /// Null unless it is taken.
  [[nodiscard]] const InputArray* find(const std::string& path) const;
  /// Null unless the dimension has numbers of its own that are taken.
  [[nodiscard]] const InputArray* coordinate_of(const std::string& dimension) const;
  /// Its coordinates, in the order in which it names them.
  [[nodiscard]] std::vector<const InputArray*> coordinates_of(const InputArray& array) const;

  /// Empty if no dimension makes steps.
  [[nodiscard]] const std::string& time_dimension() const { return time_dimension_; }
  /// At least 1.
  [[nodiscard]] std::int64_t time_count() const { return time_count_; }
  /// What may say when each step is, best first.
  [[nodiscard]] std::vector<const InputArray*> clocks() const;
  [[nodiscard]] std::string grid_name(const InputArray& field) const;

 private:
  [[nodiscard]] std::vector<std::size_t> places_named_by(const FieldInfo& array,
                                                         std::span<const char* const> keys) const;
  [[nodiscard]] Role role_of_dimension(const std::string& dimension) const;
  void mark_coordinates(const FileContents& contents);
  [[nodiscard]] std::vector<std::size_t> named_places(const Request& request) const;
  void choose_time(const std::vector<std::size_t>& named, const FileContents& contents);
  [[nodiscard]] bool has_planes_over_time(const std::vector<std::size_t>& named) const;
  void split_off_time();
  void find_grids();
  void keep_grid(const std::string& name, std::vector<std::size_t>& named);
  void take(std::vector<std::size_t> places);
  [[nodiscard]] int clock_rank(const InputArray& array) const;

  std::vector<InputArray> arrays_;
  std::map<std::string, std::size_t> places_;
  std::string time_dimension_;
  std::int64_t time_count_ = 1;
  /// Set if the file has only one grid.
  std::optional<std::string> name_of_only_grid_;
};

}  // namespace wavepatch::convert::netcdf
