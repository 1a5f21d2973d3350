#include "writer/tables/file_writer.hpp"

#include "wavepatch/support/checksum.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail {

void TableFileWriter::encode(int file, const std::byte* records) {
  leaves_.arrange(work_, records, table_.files[file].count, file);
  encode_leaves(records, table_.files[file].count);
}

void TableFileWriter::encode_in_order(int file, const std::byte* records) {
  const std::int64_t count = table_.files[file].count;
  std::vector<std::int64_t> sizes;
  for (std::int64_t first = 0; first < count; first += kLargestLeaf)
    sizes.push_back(std::min(kLargestLeaf, count - first));
  leaves_.adopt(std::move(sizes));
  encode_leaves(records, count);
}

void TableFileWriter::encode_leaves(const std::byte* records, std::int64_t count) {
  const std::vector<ChunkShape> chunks = chunk_shapes(leaves_.sizes());
  encoders_.resize(threads_);
  std::vector<std::size_t> ends(threads_ + 1);
  std::int64_t before = 0;
  for (std::size_t i = 0; i < chunks.size(); before += chunks[i++].count) {
    const std::int64_t share = std::min<std::int64_t>(before * threads_ / count, threads_ - 1);
    std::fill(ends.begin() + share + 1, ends.end(), i + 1);
  }
  parallel_for(threads_, threads_, [&](std::size_t share, int /*worker*/) {
    encoders_[share].encode(work_, table_, records, leaves_,
                            std::span(chunks).subspan(ends[share], ends[share + 1] - ends[share]));
  });
}

void TableFileWriter::describe_field(std::size_t field, std::uint64_t& data_size,
                                     std::vector<Bytes>& sections, TableFileInfo& file) {
  FieldInfo& info = table_.fields[field];
  std::vector<ChunkPlace> places;
  std::vector<Interval> leaf_ranges(encoders_[0].field(field).leaf_ranges.size());
  for (const ChunkEncoder& encoder : encoders_) {
    const ChunkEncoder::EncodedField& share = encoder.field(field);
    for (ChunkPlace place : share.places) {
      place.offset += data_size;
      places.push_back(place);
    }
    data_size += share.size;
    info.stored_bytes += share.size;
    for (std::size_t i = 0; i < leaf_ranges.size(); ++i)
      leaf_ranges[i].include(share.leaf_ranges[i]);
    for (int c = 0; c < info.components; ++c) {
      info.range[c].include(share.ranges[c]);
      if (field == 0) file.box[c].include(share.ranges[c]);
    }
    if (info.components > 1) info.magnitude_range.include(share.ranges.back());
  }
  sections.push_back(serialise_places(places));
  sections.push_back(serialise_ranges(leaf_ranges));
}

FileRecord TableFileWriter::write(int file, const std::string& name, StepFiles& output) {
  std::vector<Bytes> sections(1);
  for (const std::int64_t size : leaves_.sizes()) put_varint(sections[0], size);
  std::uint64_t data_size = 0;
  for (std::size_t field = 0; field < table_.fields.size(); ++field) {
    describe_field(field, data_size, sections, table_.files[file]);
  }
  if (work_.dimensions == 2) table_.files[file].box[2] = {0, 0};

  FileRecord record;
  const Bytes index = serialise_index(sections, record);
  const auto append = [&](ByteSpan bytes) {
    output.write(record.size, bytes);
    record.size += bytes.size();
  };
  output.create(name);
  append(index);
  for (std::size_t field = 0; field < table_.fields.size(); ++field) {
    for (const ChunkEncoder& encoder : encoders_) {
      append({encoder.field(field).bytes.data(), encoder.field(field).size});
    }
  }
  output.start_closing();
  return record;
}

}  // namespace wavepatch::detail
