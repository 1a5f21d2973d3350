#pragma once

#include <set>

#include "convert/libraries/chunk_cache.hpp"
#include "convert/netcdf/coding.hpp"
#include "convert/netcdf/input_arrays.hpp"

namespace wavepatch::convert::netcdf {

/// What the files of a series change to fit together.
struct SeriesRules {
  /// Arrays without a dimension of time that differ from file to file. They get `step_dimension`.
  std::set<std::string> varying{};
  std::string step_dimension{};
  /// For arrays that count dates in several ways.
  std::map<std::string, PlainCoding> codings{};
};

/// An open NetCDF file, as a list of times. Errors name the file.
class InputFile {
 public:
  InputFile(std::string path, const Request& request, SeriesRules rules = {});

  [[nodiscard]] const InputArrays& arrays() const { return *arrays_; }
  /// Those of a group have its path and a slash before their names.
  [[nodiscard]] const Attributes& attributes() const { return attributes_; }
  [[nodiscard]] std::uint64_t bytes() const { return bytes_; }
  /// No later time will be read.
  void end_at(std::int64_t time) { cache_->end_at(time); }

  /// As it is stored in the file.
  [[nodiscard]] Coding coding(const InputArray& array) const;
  /// As read() gives it, with its texts.
  [[nodiscard]] VariableInfo info(const InputArray& array, std::int64_t time) const;
  void read(const InputArray& array, std::int64_t time, const detail::Slab& slab, void* out) const;
  /// What its numbers stand for. Missing ones are NaN.
  [[nodiscard]] std::vector<double> values(const InputArray& array, std::int64_t time,
                                           const detail::Slab& slab) const;

  /// Null if nothing says when the steps are.
  [[nodiscard]] const InputArray* clock() const { return clock_; }
  /// The clock's numbers. Dates that are text count seconds since 1970.
  [[nodiscard]] const std::vector<double>& times() const { return times_; }

 private:
  template <class Work>
  auto naming(const InputArray& array, const Work& work) const;
  void open(const Request& request);
  /// Empty unless each step has a time.
  [[nodiscard]] std::vector<double> read_times(const InputArray& clock) const;

  std::string path_;
  SeriesRules rules_;
  std::uint64_t bytes_ = 0;
  std::unique_ptr<ArrayFile> file_;
  std::unique_ptr<InputArrays> arrays_;
  std::unique_ptr<ChunkCache> cache_;
  Attributes attributes_;
  std::map<std::size_t, Recoder> recoders_;
  const InputArray* clock_ = nullptr;
  std::vector<double> times_;
};

}  // namespace wavepatch::convert::netcdf
