#pragma once

#include <string>
#include <vector>

#include "wavepatch/support/dates.hpp"
#include "wavepatch/support/packing.hpp"

// The files of a series, or the steps of a dataset, may each store an array's values as other
// numbers. This gives them one coding.
namespace wavepatch::convert::netcdf {

struct Coding {
  /// Bounds take their units and calendar from their coordinate, which is among `all`.
  static Coding of(const FieldInfo& field, const std::vector<const FieldInfo*>& all);

  /// Equal numbers then stand for equal values.
  [[nodiscard]] bool is_like(const Coding& other) const;
  /// Throws if the values cannot be parts of one array.
  void check_joinable(const Coding& other) const;

  FieldInfo field;
  std::string units;
  std::string calendar;
};

/// Without packing. Missing values are NaN.
struct PlainCoding {
  /// One that holds the values of all, and perhaps NaN. Dates count in `units` if that is not
  /// empty.
  static PlainCoding common_to(const std::vector<Coding>& all, bool needs_nan,
                               const std::string& units = {});

  Type type = Type::float64;
  std::string units;
};

class Recoder {
 public:
  Recoder(const Coding& from, const PlainCoding& to);

  [[nodiscard]] const FieldInfo& result() const { return result_; }
  /// Of one stored number.
  [[nodiscard]] std::size_t stored_bytes() const { return size_of(stored_); }
  void recode(const void* stored, std::int64_t count, void* out) const;

 private:
  Type stored_;
  std::optional<detail::Packing> packing_;
  std::vector<long double> missing_;
  detail::TimeShift shift_;
  FieldInfo result_;
};

}  // namespace wavepatch::convert::netcdf
