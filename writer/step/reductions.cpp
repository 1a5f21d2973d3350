#include "writer/step/reductions.hpp"

namespace wavepatch::detail {

void include_all_ranks(const Ranks& ranks, std::vector<Interval>& ranges) {
  std::vector<double> ends;
  for (const Interval& range : ranges) ends.insert(ends.end(), {-range.min, range.max});
  ranks.max(ends);
  for (std::size_t i = 0; i < ranges.size(); ++i) ranges[i] = {-ends[2 * i], ends[2 * i + 1]};
}

void include_all_ranks(const Ranks& ranks, std::vector<Extremes>& extremes) {
  Bytes own;
  for (const Extremes& component : extremes) put(own, component);
  const Bytes all = ranks.fold(std::move(own), [](ByteSpan lower, ByteSpan higher) {
    Bytes both;
    for (ByteReader left(lower), right(higher); !left.done();) {
      auto component = left.get<Extremes>();
      component.include(right.get<Extremes>());
      put(both, component);
    }
    return both;
  });
  ByteReader in(all);
  for (Extremes& component : extremes) component = in.get<Extremes>();
}

void share_file_records(const Ranks& ranks, std::vector<FileRecord>& files) {
  std::vector<std::uint64_t> words;
  for (const FileRecord& file : files) {
    words.insert(words.end(), {file.size, file.directory_size, file.directory_checksum});
  }
  ranks.sum(words);
  auto word = words.begin();
  for (FileRecord& file : files) {
    file.size = *word++;
    file.directory_size = *word++;
    file.directory_checksum = *word++;
  }
}

}  // namespace wavepatch::detail
