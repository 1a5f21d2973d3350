#include "measure/contents/scratch_dataset.hpp"

#include "wavepatch/support/file.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::measure {

using namespace detail;

ScratchDataset::ScratchDataset(int threads) : threads_(threads) {
  std::error_code error;
  folder_ = fs::temp_directory_path(error) / concat("wavepatch-measuring-", hex(random_token()));
  if (!error) fs::create_directory(folder_, error);
  if (error) fail(ErrorKind::io, "cannot make a temporary folder in TMPDIR: ", error.message());
  fs::permissions(folder_, fs::perms::owner_all, error);
}

ScratchDataset::~ScratchDataset() {
  writer_.reset();
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Step ScratchDataset::store(OutputStep step) {
  const fs::path path = folder_ / "scratch.wvp";
  if (!writer_) writer_.emplace(path, WriteOptions{.threads = threads_, .sync = false});
  step.step = writer_->last_step().value_or(-1) + 1;
  writer_->write(step);
  return Dataset(path_text(path), {.threads = threads_}).last_step();
}

}  // namespace wavepatch::measure
