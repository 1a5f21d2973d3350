#include "benchmarks/simulated/counting.hpp"

#include <mpi.h>

namespace wavepatch::benchmarks {
namespace {

class CountingTransfers final : public Transfers {
 public:
  CountingTransfers(std::unique_ptr<Transfers> inner, Traffic& traffic)
      : inner_(std::move(inner)), traffic_(traffic) {}

  void send(std::span<const std::span<const std::byte>> parts, int to, int label) override {
    inner_->send(parts, to, label);
  }
  void receive(std::span<const std::span<std::byte>> parts, int from, int label) override {
    ++traffic_.messages;
    for (const std::span<std::byte> part : parts)
      traffic_.bytes += static_cast<double>(part.size());
    inner_->receive(parts, from, label);
  }
  [[nodiscard]] bool idle() const override { return inner_->idle(); }
  std::vector<int> collect(bool wait) override { return inner_->collect(wait); }
  void wait_for_all() override { inner_->wait_for_all(); }

 private:
  std::unique_ptr<Transfers> inner_;
  Traffic& traffic_;
};

class CountingCommunicator final : public Communicator {
 public:
  CountingCommunicator(CommunicatorPtr inner, Traffic& traffic)
      : inner_(std::move(inner)), traffic_(traffic) {}

  [[nodiscard]] int rank() const override { return inner_->rank(); }
  [[nodiscard]] int size() const override { return inner_->size(); }
  [[nodiscard]] bool allows_threads() const override { return false; }
  [[nodiscard]] std::shared_ptr<void> before_shutdown(std::function<void()> action) const override {
    return inner_->before_shutdown(std::move(action));
  }
  [[nodiscard]] CommunicatorPtr duplicate() const override {
    ++traffic_.collectives;
#ifdef SMPI_H
    // SimGrid 3.32 leaves a rank's clock running in MPI_Comm_dup, while all others take turns.
    smpi_bench_end();
    const CommunicatorPtr copy = inner_->duplicate();
    smpi_bench_begin();
    return counting(copy, traffic_);
#else
    return counting(inner_->duplicate(), traffic_);
#endif
  }
  void sum(std::span<std::uint64_t> values) const override {
    inner_->sum(counted(values));
  }
  void max(std::span<double> values) const override {
    inner_->max(counted(values));
  }
  void broadcast(std::span<std::byte> bytes, int root) const override {
    inner_->broadcast(counted(bytes), root);
  }
  void all_to_all(std::span<std::uint64_t> values) const override {
    inner_->all_to_all(counted(values));
  }
  void gather(std::span<const std::byte> mine, std::span<const int> sizes,
              std::span<const int> offsets, std::span<std::byte> all, bool on_all) const override {
    inner_->gather(mine, sizes, offsets, counted(all), on_all);
  }
  [[nodiscard]] std::unique_ptr<Transfers> transfers() const override {
    return std::make_unique<CountingTransfers>(inner_->transfers(), traffic_);
  }
  void send(std::span<const std::byte> bytes, int to) const override {
    inner_->send(bytes, to);
  }
  [[nodiscard]] std::size_t next_size(int from) const override {
    return inner_->next_size(from);
  }
  int receive(std::span<std::byte> room, int from) const override {
    ++traffic_.messages;
    traffic_.bytes += static_cast<double>(room.size());
    return inner_->receive(room, from);
  }

 private:
  template <class T>
  [[nodiscard]] std::span<T> counted(std::span<T> result) const {
    ++traffic_.collectives;
    traffic_.bytes += static_cast<double>(result.size_bytes());
    return result;
  }

  CommunicatorPtr inner_;
  Traffic& traffic_;
};

}  // namespace

CommunicatorPtr counting(CommunicatorPtr inner, Traffic& traffic) {
  return std::make_shared<CountingCommunicator>(std::move(inner), traffic);
}

}  // namespace wavepatch::benchmarks
