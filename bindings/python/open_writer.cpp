#include "bindings/python/open_writer.hpp"

#include <unistd.h>

#include <tuple>
#include <utility>

#include "core/util/text.hpp"

namespace wavepatch::python {

OpenWriter::OpenWriter(MPI_Comm communicator, const std::string& path, const WriteOptions& options)
    : writer_(communicator == MPI_COMM_NULL
                  ? std::make_unique<Writer>(path, options)
                  : std::make_unique<Writer>(communicator, path, options)),
      has_communicator_(communicator != MPI_COMM_NULL),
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
