#pragma once

#include <filesystem>
#include <vector>

#include "wavepatch/particles.hpp"

namespace wavepatch::convert {

/// The particles of one species in a plotfile.
class PlotParticles {
 public:
  explicit PlotParticles(const std::filesystem::path& folder);

  /// The folders of a plotfile that hold particles.
  static std::vector<std::filesystem::path> folders_in(const std::filesystem::path& plotfile);

  /// The position is first.
  [[nodiscard]] const std::vector<FieldInfo>& fields() const { return fields_; }
  /// Throws if a file is missing or cut.
  void check_files() const;
  /// One of `parts` equal shares, with those of the fields that are `wanted`.
  [[nodiscard]] Particles read(const std::vector<FieldInfo>& wanted, int part, int parts) const;

 private:
  /// The particles of one box: the integers of each, and then the reals of each.
  struct Run {
    std::filesystem::path file;
    std::int64_t count = 0;
    std::uint64_t offset = 0;
  };

  /// Appends some particles of a run to the columns, which are those of fields().
  void append(const Run& run, std::int64_t first, std::int64_t count,
              std::vector<ParticleColumn*>& columns) const;

  std::vector<FieldInfo> fields_;
  /// The first fields are reals. The id and the cpu follow them, and then the other integers.
  std::size_t real_fields_ = 0;
  std::size_t real_bytes_ = 0;
  std::size_t integer_bytes_ = 0;
  /// The first two integers are the halves of one number that holds both the id and the cpu.
  bool has_joint_ids_ = false;
  std::vector<Run> runs_;
};

}  // namespace wavepatch::convert
