#pragma once

#include <memory>

#include "wavepatch/writer.hpp"

namespace wavepatch::python {

/// A Writer that Python may close, drop, or carry into a forked child.
class OpenWriter {
 public:
  OpenWriter(const CommunicatorPtr& communicator, const std::filesystem::path& path,
             const WriteOptions& options);
  ~OpenWriter();
  OpenWriter(const OpenWriter&) = delete;
  OpenWriter& operator=(const OpenWriter&) = delete;

  /// Throws if it is closed.
  [[nodiscard]] Writer& writer() const;
  /// It is not collective, so it throws a failure only in a writer without a communicator.
  void close();

 private:
  void let_go_if_forked();

  std::unique_ptr<Writer> writer_;
  bool has_communicator_;
  std::int64_t process_;
};

}  // namespace wavepatch::python
