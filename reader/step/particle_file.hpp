#pragma once

#include <map>
#include <mutex>

#include "core/particles/sample_order.hpp"
#include "reader/step/file_sections.hpp"

namespace wavepatch::detail {

/// One file of a particle set. It reads each part of its index once, when it is first needed.
/// Thread-safe.
class ParticleFile {
 public:
  struct Layout {
    std::vector<std::int64_t> leaves;
    std::vector<ChunkShape> chunks;
  };
  /// Gets a chunk's place in the list that was asked for, a component, and its values.
  using Visit = std::function<void(std::size_t, int, const std::byte*)>;

  ParticleFile(ReadContext& context, const ParticleSetInfo& set, const ParticleFileInfo& info,
               const FileRecord& record, std::string name)
      : context_(context), set_(set), info_(info), sections_(context, record, std::move(name)) {}

  [[nodiscard]] const std::string& name() const { return sections_.name(); }

  const Layout& layout();
  /// By leaf, and then by component and for the magnitude. Infinities count.
  const std::vector<Interval>& ranges(int field);
  /// By chunk.
  const std::vector<ChunkPlace>& places(int field);

  void decode(int field, std::span<const std::size_t> chunks, const Visit& visit);

 private:
  ReadContext& context_;
  const ParticleSetInfo& set_;
  const ParticleFileInfo& info_;
  std::mutex mutex_;
  FileSections sections_;
  Layout layout_;
  // By field.
  std::map<int, std::vector<ChunkPlace>> places_;
  std::map<int, std::vector<Interval>> ranges_;
};

}  // namespace wavepatch::detail
