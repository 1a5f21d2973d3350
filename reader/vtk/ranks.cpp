#include "reader/vtk/ranks.hpp"

#include <vtkMultiProcessController.h>

#include <algorithm>
#include <vtksys/SystemInformation.hxx>

#include "wavepatch/support/process.hpp"

namespace wavepatch::vtkio {
namespace {

vtkMultiProcessController* controller_of(const view::Piece& piece) {
  vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
  return ranks != nullptr && piece.count > 1 && ranks->GetNumberOfProcesses() == piece.count
             ? ranks
             : nullptr;
}

}  // namespace

view::Piece piece_of_this_process() {
  vtkMultiProcessController* ranks = vtkMultiProcessController::GetGlobalController();
  if (ranks == nullptr) return {};
  return {ranks->GetLocalProcessId(), ranks->GetNumberOfProcesses()};
}

double max_over(const view::Piece& piece, double value) {
  double largest = value;
  if (auto* ranks = controller_of(piece)) {
    ranks->AllReduce(&value, &largest, 1, vtkCommunicator::MAX_OP);
  }
  return largest;
}

void sum_over(const view::Piece& piece, std::span<std::uint64_t> values) {
  auto* ranks = controller_of(piece);
  if (ranks == nullptr) return;
  const std::vector mine(values.begin(), values.end());
  ranks->AllReduce(mine.data(), values.data(), std::ssize(mine), vtkCommunicator::SUM_OP);
}

void fail_together(const view::Piece& piece, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    any_over(piece, true);
    throw;
  }
  if (any_over(piece, false)) throw Error(ErrorKind::io, "another rank could not read its piece");
}

double free_memory() {
  vtksys::SystemInformation system;
  // VTK knows this process's limits, but not what other processes use.
  const double within_limits =
      1024 * static_cast<double>(system.GetProcMemoryAvailable() - system.GetProcMemoryUsed());
  return std::min(within_limits,
                  static_cast<double>(detail::available_memory().value_or(UINT64_MAX)));
}

double free_memory_for_each(const view::Piece& piece) {
  auto* ranks = controller_of(piece);
  if (ranks == nullptr) return free_memory();
  vtksys::SystemInformation system;
  system.RunOSCheck();
  const std::uint64_t node = std::hash<std::string>()(system.GetHostname());
  std::vector<std::uint64_t> nodes(piece.count);
  ranks->AllGather(&node, nodes.data(), 1);
  return -max_over(piece, -free_memory() / static_cast<double>(std::ranges::count(nodes, node)));
}

}  // namespace wavepatch::vtkio
