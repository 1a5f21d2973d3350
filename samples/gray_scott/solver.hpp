#pragma once

#include <mpi.h>

#include <array>
#include <cstdint>
#include <vector>
#include <wavepatch/box.hpp>

/// The Gray-Scott reaction-diffusion system in a periodic cube: two chemicals, of which V feeds on
/// U and grows from a few seeds into a maze. Explicit finite differences on a 3D decomposition.
/// The result does not depend on the number of ranks.
class GrayScott {
 public:
  GrayScott(MPI_Comm communicator, int size);
  ~GrayScott();
  GrayScott(const GrayScott&) = delete;
  GrayScott& operator=(const GrayScott&) = delete;

  void advance();

  /// This rank's points.
  [[nodiscard]] const wavepatch::Box& box() const { return box_; }
  /// What the arrays span: the box and one ghost layer.
  [[nodiscard]] wavepatch::Box array() const { return box_.grown({1, 1, 1}); }
  [[nodiscard]] const std::vector<float>& u() const { return u_; }
  [[nodiscard]] const std::vector<float>& v() const { return v_; }
  [[nodiscard]] std::vector<float>& u() { return u_; }
  [[nodiscard]] std::vector<float>& v() { return v_; }

 private:
  void seed(int size);
  void exchange_ghosts(std::vector<float>& values) const;

  MPI_Comm ranks_ = MPI_COMM_NULL;
  wavepatch::Box box_;
  wavepatch::Index3 strides_{};
  /// Per axis, one layer of the array across it.
  std::array<MPI_Datatype, 3> layers_{};
  std::vector<float> u_;
  std::vector<float> v_;
  std::vector<float> next_u_;
  std::vector<float> next_v_;
};
