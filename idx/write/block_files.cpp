#include "idx/write/block_files.hpp"

#ifdef __linux__
#include <linux/magic.h>
#include <sys/vfs.h>
#endif

#include <numeric>

#include "idx/format/block_file.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::idx {
namespace {

using namespace detail;

/// For any rank. Collective.
bool may_be_on_nfs(const Ranks& ranks, [[maybe_unused]] const fs::path& folder) {
  std::uint64_t suspects = 1;
#ifdef __linux__
  struct statfs system {};
  if (::statfs(folder.c_str(), &system) == 0 && system.f_type != NFS_SUPER_MAGIC) suspects = 0;
#endif
  ranks.sum({&suspects, 1});
  return suspects > 0;
}

}  // namespace

BlockFiles::BlockFiles(const Ranks& ranks, const Header& header, const BlockPlan& plan,
                       fs::path folder, const IdxOptions& options)
    : header_(header),
      plan_(plan),
      folder_(std::move(folder)),
      sync_(options.sync),
      shared_(
          ranks, [this](int file) { return path_of(file); },
          !options.aggregate && !may_be_on_nfs(ranks, folder_)) {
  constexpr std::int64_t kPage = 4096;
  const std::int64_t table_end = entry_offset(header, std::ssize(header.names), 0);
  ends_.assign(plan.files.size(), (table_end + kPage - 1) / kPage * kPage);
  // Raw files get their whole size now, since without aggregation nobody writes the padding.
  std::vector<std::uint64_t> sizes = ends_;
  for (const Portion& portion : plan.portions)
    sizes[portion.file] += header.zip ? 0 : portion.bytes;
  ranks.all_do([&] {
    for (int file = ranks.rank(); file < std::ssize(sizes); file += ranks.size()) {
      write_new_file(path_of(file), {}, false);
      std::error_code error;
      fs::resize_file(path_of(file), sizes[file], error);
      check(error, "extend", path_of(file));
    }
  });
}

fs::path BlockFiles::path_of(int file) const {
  return folder_ / fs::path(block_file_name(header_, 0, plan_.files[file])).filename();
}

std::uint64_t BlockFiles::allot(const Portion& portion, std::uint64_t bytes) {
  return std::exchange(ends_[portion.file], ends_[portion.file] + bytes);
}

void BlockFiles::write_blocks(const Portion& portion, std::uint64_t offset,
                              std::span<const std::uint32_t> sizes, ByteSpan payload) {
  Bytes table((portion.end_block - portion.first_block) * kEntryBytes);
  BlockEntry entry{offset, 0, header_.zip ? kZipCodec : 0};
  for (std::int64_t block = portion.first_block; block < portion.end_block; ++block) {
    if (!plan_.bitmap.has(block)) continue;
    entry.offset += entry.size;
    entry.size = sizes[plan_.bitmap.count(portion.first_block, block)];
    store_entry(entry, &table[(block - portion.first_block) * kEntryBytes]);
  }
  shared_.write(portion.file,
                entry_offset(header_, portion.field, slot_of(header_, portion.first_block)), table);
  shared_.write(portion.file, offset, payload);
  if (!payload.empty()) ++writes_;
}

void BlockFiles::write_runs(const Portion& portion, std::uint64_t offset, const Parcel& parcel) {
  if (parcel.bytes == 0) return;
  ByteReader samples(ByteSpan(parcel.samples.data(), parcel.bytes));
  for (std::size_t run = 0; run < parcel.offsets.size(); ++run) {
    shared_.write(portion.file, offset + parcel.offsets[run], samples.take(parcel.lengths[run]));
  }
  writes_ += parcel.offsets.size();
}

std::uint64_t BlockFiles::stored_bytes() const {
  return std::accumulate(ends_.begin(), ends_.end(), std::uint64_t{0});
}

}  // namespace wavepatch::idx
