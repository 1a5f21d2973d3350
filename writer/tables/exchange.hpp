#pragma once

#include <map>
#include <optional>

#include "writer/ranks/messages.hpp"
#include "writer/tables/routes.hpp"

namespace wavepatch::detail {

/// Brings rows to their aggregators, in waves that give a rank at most one file. They are
/// packed as they leave, so a sender needs no copy of them.
class RowExchange {
 public:
  RowExchange(const Ranks& ranks, const TableWork& work, const Routes& routes,
              std::int64_t buffer_bytes);

  [[nodiscard]] int waves() const { return waves_; }
  /// Collective. Returns the file that this rank now has, if any.
  std::optional<int> run(int wave);
  /// Of that file, in the order of the ranks.
  [[nodiscard]] const std::byte* records() const { return records_.data(); }
  [[nodiscard]] std::int64_t rows_sent() const { return sent_; }

 private:
  class Arrivals;

  [[nodiscard]] int aggregator(int file) const;
  /// By rank, how many rows it has for `own_file`.
  std::map<int, std::int64_t> exchange_counts(int wave, std::optional<int> own_file) const;
  void send(int file, Messages& messages, Arrivals& arrivals, Failure& failure);
  /// Frees the slots of finished sends, and posts receives in place of finished ones.
  void advance(Messages& messages, Arrivals& arrivals, bool wait);

  const Ranks& ranks_;
  const TableWork& work_;
  const Routes& routes_;
  int files_;
  int waves_;
  /// Rows in a message.
  std::int64_t piece_;
  std::vector<int> free_slots_;
  Buffer slots_;
  Buffer records_;
  std::int64_t sent_ = 0;
};

}  // namespace wavepatch::detail
