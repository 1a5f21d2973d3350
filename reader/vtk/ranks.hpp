#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "wavepatch/view.hpp"

// What the processes that read the pieces of one output agree on. These calls are collective if
// VTK's global controller has a process for each piece, and local otherwise.
namespace wavepatch::vtkio {

/// This process's, if each has one.
view::Piece piece_of_this_process();

double max_over(const view::Piece& piece, double value);
inline bool any_over(const view::Piece& piece, bool value) {
  return max_over(piece, value ? 1 : 0) > 0;
}
void sum_over(const view::Piece& piece, std::span<std::uint64_t> values);

/// If `work` throws in one process, this throws in all. A filter that ran in only some of them
/// would wait for the others.
void fail_together(const view::Piece& piece, const std::function<void()>& work);

/// Allocating more would succeed, and the process would be killed while filling it.
double free_memory();
/// What every process can take at the same time, where those on a node share its memory.
double free_memory_for_each(const view::Piece& piece);

}  // namespace wavepatch::vtkio
