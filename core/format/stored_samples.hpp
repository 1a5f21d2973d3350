#pragma once

#include <array>
#include <functional>
#include <memory>

#include "core/codec/patch_codec.hpp"
#include "core/format/chunk_list.hpp"
#include "wavepatch/support/checksum.hpp"

// How a reader hands compressed chunks to a writer, without either knowing the other.
namespace wavepatch::detail {

/// The chunks of a committed part. All are checked against their checksums, and damage is thrown.
class PartChunks {
 public:
  PartChunks() = default;
  virtual ~PartChunks() = default;
  PartChunks(const PartChunks&) = delete;
  PartChunks& operator=(const PartChunks&) = delete;

  [[nodiscard]] virtual const Part& part() const = 0;
  /// Calls `take(patch, its chunks and ranges)` in the order of the files, holding only a few.
  virtual void read_patches(int array, int field, std::span<const std::int64_t> patches,
                            const std::function<void(std::int64_t, EncodedPatch)>& take) const = 0;
  /// The rows in each leaf of a table's file.
  [[nodiscard]] virtual std::vector<std::int64_t> leaves(int table, std::size_t file) const = 0;
  /// A field's chunks in a table's file. Its ranges go by leaf, and not by chunk.
  [[nodiscard]] virtual EncodedStream read_rows(int table, std::size_t file, int field) const = 0;
  [[nodiscard]] virtual EncodedStream read_stream(int list, int stream, std::int64_t first,
                                                  std::int64_t end) const = 0;

  /// The same for parts that have the same chunks.
  [[nodiscard]] std::uint64_t fingerprint() const {
    std::uint64_t hash = 0;
    for (const NamedFile& file : list_files(part()))
      hash = checksum(std::as_bytes(std::span(&file.record->directory_checksum, 1)), hash);
    return hash;
  }
};

/// Samples of a copy that lie in a stored array, at their own indices plus `shift`.
struct StoredPlace {
  Box box;
  Index3 shift{};

  /// For a copy in which these samples have indices that are higher by `by`.
  [[nodiscard]] StoredPlace moved(const Index3& by) const {
    return {shifted(box, by), shifted({shift, shift}, negated(by)).lo};
  }
};

/// One field as a dataset has it.
struct StoredSamples {
  FieldInfo info;
  std::shared_ptr<const PartChunks> chunks;
  /// Its patch array or its table, or its chunk lists.
  std::vector<int> numbers;
  /// Its place among the fields or the streams there.
  int field = 0;

  // Of a patch array.
  /// One, or one for each refinement.
  std::vector<StoredPlace> places{};
  /// The copy has all samples, so it has the same ranges.
  bool is_whole = true;
  /// The copy has the same size of patches, whatever the writer's option says.
  bool keeps_patch = true;
  /// By axis, the array that repeats the last layer of a curvilinear block, if there is one.
  std::array<std::shared_ptr<const StoredSamples>, 3> faces{};

  /// Of a field in chunk lists: the shared parts of its mesh.
  std::vector<std::shared_ptr<const PartChunks>> shared{};

  [[nodiscard]] const PatchArray& array() const { return chunks->part().arrays.at(numbers.at(0)); }
  /// Whether its chunks would mean the same in that field.
  [[nodiscard]] bool suits(const FieldInfo& copy) const {
    return copy.type == info.type && copy.components == info.components &&
           copy.centering == info.centering && copy.codec == info.codec &&
           shape_of(copy, 0).fill == shape_of(info, 0).fill;
  }
  /// For a copy of a part of it, whose indices are higher by `by`.
  [[nodiscard]] std::shared_ptr<StoredSamples> part_moved(const Index3& by) const {
    auto part = std::make_shared<StoredSamples>(*this);
    for (StoredPlace& place : part->places) place = place.moved(by);
    part->is_whole = false;
    return part;
  }
};

/// The patch of the array that the first copy among `fields` is from, or else `otherwise`.
template <class Fields>
Index3 patch_of_copies(const Fields& fields, const Index3& otherwise) {
  for (const auto& field : fields) {
    const StoredSamples* stored = field.options.stored.get();
    if (stored != nullptr && stored->keeps_patch && !stored->places.empty())
      return stored->array().grid.patch;
  }
  return otherwise;
}

}  // namespace wavepatch::detail
