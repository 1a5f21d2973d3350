#include "writer/mpi/transfers.hpp"

#include "writer/mpi/status.hpp"

namespace wavepatch::detail {
namespace {

/// Calls `post(buffer, count, datatype)` for the memory of `parts`.
template <class Byte, class Post>
void with_datatype(std::span<const std::span<Byte>> parts, const Post& post) {
  if (parts.size() == 1) {
    return check_mpi(post(parts[0].data(), static_cast<int>(parts[0].size()), MPI_BYTE));
  }
  std::vector<int> lengths;
  std::vector<MPI_Aint> addresses;
  for (const std::span<Byte> part : parts) {
    lengths.push_back(static_cast<int>(part.size()));
    check_mpi(MPI_Get_address(part.data(), &addresses.emplace_back()));
  }
  MPI_Datatype type = MPI_DATATYPE_NULL;
  check_mpi(MPI_Type_create_hindexed(static_cast<int>(parts.size()), lengths.data(),
                                     addresses.data(), MPI_BYTE, &type));
  check_mpi(MPI_Type_commit(&type));
  check_mpi(post(static_cast<Byte*>(MPI_BOTTOM), 1, type));
  check_mpi(MPI_Type_free(&type));
}

class MpiTransfers final : public Transfers {
 public:
  explicit MpiTransfers(MPI_Comm handle) : handle_(handle) {}

  void send(std::span<const std::span<const std::byte>> parts, int to, int label) override {
    labels_.push_back(label);
    with_datatype(parts, [&](const std::byte* buffer, int count, MPI_Datatype type) {
      return MPI_Issend(buffer, count, type, to, kMessageTag, handle_, &requests_.emplace_back());
    });
  }

  void receive(std::span<const std::span<std::byte>> parts, int from, int label) override {
    labels_.push_back(label);
    with_datatype(parts, [&](std::byte* buffer, int count, MPI_Datatype type) {
      return MPI_Irecv(buffer, count, type, from, kMessageTag, handle_, &requests_.emplace_back());
    });
  }

  [[nodiscard]] bool idle() const override { return requests_.empty(); }

  std::vector<int> collect(bool wait) override {
    if (idle()) return {};
    std::vector<int> finished(requests_.size());
    int count = 0;
    check_mpi((wait ? MPI_Waitsome : MPI_Testsome)(static_cast<int>(requests_.size()),
                                                   requests_.data(), &count, finished.data(),
                                                   MPI_STATUSES_IGNORE));
    finished.clear();
    std::size_t kept = 0;
    for (std::size_t i = 0; i < requests_.size(); ++i) {
      if (requests_[i] == MPI_REQUEST_NULL) {
        finished.push_back(labels_[i]);
      } else {
        requests_[kept] = requests_[i];
        labels_[kept++] = labels_[i];
      }
    }
    requests_.resize(kept);
    labels_.resize(kept);
    return finished;
  }

  void wait_for_all() override {
    if (idle()) return;
    check_mpi(
        MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    requests_.clear();
    labels_.clear();
  }

 private:
  MPI_Comm handle_;
  std::vector<MPI_Request> requests_;
  std::vector<int> labels_;
};

}  // namespace

std::unique_ptr<Transfers> start_transfers(MPI_Comm handle) {
  return std::make_unique<MpiTransfers>(handle);
}

}  // namespace wavepatch::detail
