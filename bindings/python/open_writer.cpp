#include "bindings/python/open_writer.hpp"

#include <unistd.h>

#include <tuple>
#include <utility>

#include "wavepatch/support/text.hpp"

namespace wavepatch::python {

OpenWriter::OpenWriter(const CommunicatorPtr& communicator, const std::string& path,
                       const WriteOptions& options)
    : writer_(std::make_unique<Writer>(communicator, path, options)),
      has_communicator_(communicator != nullptr),
      process_(::getpid()) {}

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
  if (process_ != ::getpid()) std::ignore = writer_.release();
}

}  // namespace wavepatch::python
