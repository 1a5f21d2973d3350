#pragma once

#include <functional>

#include "core/format/step_metadata.hpp"
#include "writer/files/step_files.hpp"

// What carrying over arrays, tables and chunks has in common.
namespace wavepatch::detail {

/// `name`, or else "name (2)", "name (3)" and so on.
std::string unused_name(const std::string& name,
                        const std::function<bool(const std::string&)>& is_used);

bool has_mesh(const std::vector<MeshRecord>& meshes, const std::string& kind,
              const std::string& name);

/// One that no mesh of that kind has in either list.
std::string name_beside(const std::string& name, const std::string& kind,
                        const std::vector<MeshRecord>& added,
                        const std::vector<MeshRecord>& earlier);

[[noreturn]] void reject_other_values(const StepMetadata& step, const std::string& what);

/// In its own part, or in a shared one.
bool has_chunks(const MeshRecord& mesh);

bool have_same_points(const MeshRecord& first, const Part& first_part, const MeshRecord& second,
                      const Part& second_part);

void copy_step_file(const fs::path& from, std::uint64_t size, const std::string& name,
                    StepFiles& output, std::uint64_t buffer_bytes);

}  // namespace wavepatch::detail
