#include "solver.hpp"

#include <cmath>

namespace {

constexpr float kDiffusionU = 0.15F;
constexpr float kDiffusionV = 0.075F;
constexpr float kFeed = 0.03F;
constexpr float kKill = 0.058F;

/// Keeps values that decay towards 0 away from subnormal numbers, which are very slow.
constexpr float kTrace = 1e-20F;

void advance_row(const float* __restrict u, const float* __restrict v, float* __restrict next_u,
                 float* __restrict next_v, std::int64_t count, std::int64_t row,
                 std::int64_t plane) {
  const auto laplacian = [=](const float* a) {
    return a[-1] + a[1] + a[-row] + a[row] + a[-plane] + a[plane] - 6 * a[0];
  };
  for (std::int64_t i = 0; i < count; ++i) {
    const float reaction = u[i] * v[i] * (v[i] + 1e-10F);
    next_u[i] = u[i] + kDiffusionU * laplacian(u + i) - reaction + kFeed * (1 - u[i]);
    next_v[i] = v[i] + kDiffusionV * laplacian(v + i) + reaction - (kFeed + kKill) * v[i] + kTrace;
  }
}

}  // namespace

GrayScott::GrayScott(MPI_Comm communicator, int size) {
  int count = 0;
  std::array<int, 3> dims{};
  std::array<int, 3> periodic{1, 1, 1};
  std::array<int, 3> place{};
  MPI_Comm_size(communicator, &count);
  MPI_Dims_create(count, 3, dims.data());
  std::swap(dims[0], dims[2]);  // Cut z first, whose layers are contiguous.
  MPI_Cart_create(communicator, 3, dims.data(), periodic.data(), 0, &ranks_);
  MPI_Cart_get(ranks_, 3, dims.data(), periodic.data(), place.data());

  std::array<int, 3> sizes{};
  for (int axis = 0; axis < 3; ++axis) {
    box_.lo[axis] = size * place[axis] / dims[axis];
    box_.hi[axis] = size * (place[axis] + 1) / dims[axis];
    sizes[axis] = static_cast<int>(array().size()[axis]);
  }
  strides_ = {1, sizes[0], std::int64_t{sizes[0]} * sizes[1]};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<int, 3> layer = sizes;
    layer[axis] = 1;
    const std::array<int, 3> start{};
    MPI_Type_create_subarray(3, sizes.data(), layer.data(), start.data(), MPI_ORDER_FORTRAN,
                             MPI_FLOAT, &layers_[axis]);
    MPI_Type_commit(&layers_[axis]);
  }
  seed(size);
}

GrayScott::~GrayScott() {
  for (MPI_Datatype& layer : layers_) MPI_Type_free(&layer);
  MPI_Comm_free(&ranks_);
}

void GrayScott::seed(int size) {
  constexpr std::array<std::array<double, 3>, 5> kSeeds{{{0.5, 0.5, 0.5},
                                                         {0.33, 0.42, 0.55},
                                                         {0.62, 0.68, 0.47},
                                                         {0.6, 0.35, 0.36},
                                                         {0.47, 0.56, 0.69}}};
  const wavepatch::Box all = array();
  for (std::int64_t i = 0; i < all.volume(); ++i) {
    bool seeded = false;
    for (const auto& centre : kSeeds) {
      double squared = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const std::int64_t index = all.lo[axis] + i / strides_[axis] % all.size()[axis];
        const double offset = static_cast<double>(index) - centre[axis] * size;
        squared += offset * offset;
      }
      seeded = seeded || squared < 36;
    }
    u_.push_back(seeded ? 0.5F : 1.0F);
    v_.push_back(seeded ? 0.25F : kTrace);
  }
  next_u_ = u_;
  next_v_ = v_;
}

void GrayScott::exchange_ghosts(std::vector<float>& values) const {
  for (int axis = 0; axis < 3; ++axis) {
    int below = 0;
    int above = 0;
    MPI_Cart_shift(ranks_, axis, 1, &below, &above);
    const auto shift = [&](std::int64_t from, int receiver, std::int64_t to, int sender) {
      MPI_Sendrecv(&values[from * strides_[axis]], 1, layers_[axis], receiver, 0,
                   &values[to * strides_[axis]], 1, layers_[axis], sender, 0, ranks_,
                   MPI_STATUS_IGNORE);
    };
    const std::int64_t last = box_.size()[axis];
    shift(1, below, last + 1, above);
    shift(last, above, 0, below);
  }
}

void GrayScott::advance() {
  exchange_ghosts(u_);
  exchange_ghosts(v_);
  const wavepatch::Index3 size = box_.size();
  for (std::int64_t z = 1; z <= size[2]; ++z) {
    for (std::int64_t y = 1; y <= size[1]; ++y) {
      const std::int64_t first = 1 + y * strides_[1] + z * strides_[2];
      advance_row(&u_[first], &v_[first], &next_u_[first], &next_v_[first], size[0], strides_[1],
                  strides_[2]);
    }
  }
  u_.swap(next_u_);
  v_.swap(next_v_);
}
