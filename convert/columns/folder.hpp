#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "convert/pipeline/file_format.hpp"
#include "convert/pipeline/step_content.hpp"

// Particles as a folder with one .npy file for each field.
namespace wavepatch::convert {

constexpr const char* kPositionFile = "position.npy";

/// The field's name with .npy. Bytes that some file system refuses, % and a dot in front become
/// %XX.
std::string file_name_of(std::string_view field);

/// Those that are not hidden, sorted.
std::vector<std::filesystem::path> npy_files_in(const std::filesystem::path& folder);

/// The input as one particle set. Only the shares that are loaded are read.
StepContent describe_particle_folder(const Job& job);

}  // namespace wavepatch::convert
