#pragma once

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include "convert/vtk/module/xml_file.hpp"

namespace wavepatch::convert {

/// This rank's share of the pieces of a .vtu or .vtp file, which stay apart.
vtkSmartPointer<vtkDataObject> read_cell_file(const std::filesystem::path& path, bool is_poly_data,
                                              int rank, int ranks, const FirstError& errors);

/// The first and the end of this rank's share of `count` things. Rank 0 gets an only one.
inline std::pair<std::int64_t, std::int64_t> share_of_list(std::int64_t count, int rank,
                                                           int ranks) {
  const auto start = [&](std::int64_t of) { return (count * of + ranks - 1) / ranks; };
  return {start(rank), start(rank + 1)};
}

}  // namespace wavepatch::convert
