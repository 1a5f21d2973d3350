#include "reader/pipeline/ranks.hpp"

#include <algorithm>

#include "wavepatch/support/process.hpp"

namespace wavepatch::vtkio {

std::vector<double> gather_over(Host& host, const view::Piece& piece,
                                const std::vector<double>& mine) {
  const bool together = piece.count > 1 && host.piece_of_this_process().count == piece.count;
  return together ? host.gather(mine) : mine;
}

double max_over(Host& host, const view::Piece& piece, double value) {
  return std::ranges::max(gather_over(host, piece, {value}));
}

void fail_together(Host& host, const view::Piece& piece, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    any_over(host, piece, true);
    throw;
  }
  if (any_over(host, piece, false)) {
    throw Error(ErrorKind::io, "another rank could not read its piece");
  }
}

double free_memory(Host& host) {
  const auto unused = static_cast<double>(detail::available_memory().value_or(UINT64_MAX));
  return std::min(host.memory_within_limits(), unused) / (host.copies_arrays() ? 2 : 1);
}

double free_memory_for_each(Host& host, const view::Piece& piece) {
  const auto node = static_cast<double>(std::hash<std::string>()(detail::host_name()));
  const auto neighbours = std::ranges::count(gather_over(host, piece, {node}), node);
  return -max_over(host, piece, -free_memory(host) / static_cast<double>(neighbours));
}

}  // namespace wavepatch::vtkio
