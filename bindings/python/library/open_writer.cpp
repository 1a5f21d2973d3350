#include "bindings/python/library/open_writer.hpp"

#include <tuple>
#include <utility>

#include "wavepatch/support/process.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::python {

OpenWriter::OpenWriter(const CommunicatorPtr& communicator, const std::filesystem::path& path,
                       const WriteOptions& options)
    : writer_(std::make_unique<Writer>(communicator, path, options)),
      has_communicator_(communicator != nullptr),
      process_(detail::process_id()) {}

OpenWriter::~OpenWriter() {
  let_go_if_forked();
}

Writer& OpenWriter::writer() const {
  if (!writer_) detail::reject("the writer is closed");
  return *writer_;
}

void OpenWriter::close() {
  let_go_if_forked();
  const std::unique_ptr<Writer> closing = std::move(writer_);
  if (closing && !has_communicator_) closing->wait();
}

/// The child has none of the writer's threads to wait for, and the lock is the parent's.
void OpenWriter::let_go_if_forked() {
  if (process_ != detail::process_id()) std::ignore = writer_.release();
}

}  // namespace wavepatch::python
