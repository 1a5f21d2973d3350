#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "wavepatch/support/file.hpp"

namespace wavepatch::fuzz {

using namespace detail;

struct Target {
  /// Valid inputs, most of them from the real writers.
  std::vector<Bytes> seeds;
  /// Throws an Error if the input is refused. Anything else that it throws is a finding.
  std::function<void(ByteSpan)> run;
};

// Each gets an empty folder of its own.
Target metadata_target(const fs::path& folder);
Target index_target(const fs::path& folder);
Target particles_target(const fs::path& folder);
Target exact_target(const fs::path& folder);
Target bands_target(const fs::path& folder);
Target logarithms_target(const fs::path& folder);
Target interp_target(const fs::path& folder);
Target wavelet_target(const fs::path& folder);
Target cells_target(const fs::path& folder);
Target values_target(const fs::path& folder);
Target meshes_target(const fs::path& folder);
Target chunks_target(const fs::path& folder);
Target pictures_target(const fs::path& folder);
Target blocks_target(const fs::path& folder);
Target arrays_target(const fs::path& folder);
Target idx_target(const fs::path& folder);
Target plotfile_target(const fs::path& folder);
Target settings_target(const fs::path& folder);

/// From now on checksums are 0, so that any change to a file gets to its parser. Those of a log's
/// lines after the first, and of folders' names, stay real.
void accept_all_checksums();

/// Ends the program as a crash does.
void require(bool holds, std::string_view otherwise);

void replace_file(const fs::path& path, ByteSpan bytes);

/// An input whose first byte says what the rest is.
Bytes chosen(std::size_t choice, ByteSpan rest);

/// An input's first byte picks one of `files`, and the rest stands in for it during `read(file)`.
Target replacing(const std::vector<fs::path>& files,
                 const std::function<void(const fs::path&)>& read);

/// The regular files in and below a folder, in order, whose names pass `wanted`.
std::vector<fs::path> files_in(const fs::path& folder,
                               const std::function<bool(const std::string&)>& wanted);

}  // namespace wavepatch::fuzz
