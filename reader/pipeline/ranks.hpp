#pragma once

#include <functional>

#include "wavepatch/pipeline/host.hpp"

// The ranks that answer one request together. If its pieces are not the ranks, each is alone.
namespace wavepatch::vtkio {

/// All ranks' values, one rank after another.
std::vector<double> gather_over(Host& host, const view::Piece& piece,
                                const std::vector<double>& mine);
double max_over(Host& host, const view::Piece& piece, double value);
inline bool any_over(Host& host, const view::Piece& piece, bool value) {
  return max_over(host, piece, value ? 1 : 0) > 0;
}

/// A rank that failed alone would skip the filters that follow, and the others would wait.
void fail_together(Host& host, const view::Piece& piece, const std::function<void()>& work);

/// The bytes of data that this process has room for.
double free_memory(Host& host);
/// The least that any rank has, where those on one node share it.
double free_memory_for_each(Host& host, const view::Piece& piece);

}  // namespace wavepatch::vtkio
