#include "core/codec/interp_tuning.hpp"

#include "core/codec/entropy/residuals.hpp"
#include "core/codec/rough_log.hpp"

namespace wavepatch::detail {
namespace {

/// Estimated bits per sample, up to a common factor.
struct Costs {
  double linear = 0;
  double cubic = 0;
  bool known = false;

  /// An axis too short to judge is mostly edges, which predict badly.
  [[nodiscard]] double least() const { return known ? std::min(linear, cubic) : HUGE_VAL; }
};

template <class T>
Costs probe(const T* samples, const Index3& size, int axis, int level, const Bound<T>& bound) {
  std::int64_t reach = 0;
  const std::int64_t count = std::clamp<std::int64_t>(volume(size) / 1024, 24, 96);
  const double scale = 1 / static_cast<double>(bound.quantiser_step());
  Costs costs;
  int used = 0;
  for (const std::int64_t at : probe_places(size, axis, level, count, reach)) {
    const std::array<T, 5> line{samples[at - 3 * reach], samples[at - reach], samples[at],
                                samples[at + reach], samples[at + 3 * reach]};
    if (std::find(line.begin(), line.end(), bound.fill) != line.end()) continue;
    const auto is_regular = [&](T value) { return bound.is_regular(value); };
    if (bound.has_outliers && !std::ranges::all_of(line, is_regular)) continue;
    const double inner = (double{line[1]} + line[3]) / 2;
    const double outer = (double{line[0]} + line[4]) / 2;
    const double linear = (line[2] - inner) * scale;
    const double cubic = (line[2] - inner - (inner - outer) / 8) * scale;
    if (!(std::abs(linear) + std::abs(cubic) < 1e100)) continue;
    // The cubic also passes on more of its neighbours' quantisation noise, where there is any.
    const double noise = std::min(linear * linear, 1.0 / 80);
    costs.linear += rough_log2(1 + 12 * linear * linear);
    costs.cubic += rough_log2(1 + 12 * (cubic * cubic + noise));
    ++used;
  }
  return used > 0 ? Costs{costs.linear / used, costs.cubic / used, true} : Costs{};
}

}  // namespace

template <class T>
std::array<double, 3> axis_costs(const T* samples, const Index3& size, const Bound<T>& bound) {
  std::array<double, 3> costs{};
  for (int axis = 0; axis < 3; ++axis) costs[axis] = probe(samples, size, axis, 0, bound).least();
  return costs;
}

template <class T>
MethodHeader tune_interp(const T* samples, const Index3& size, const Bound<T>& bound) {
  MethodHeader header{.method = Method::interp,
                      .lowest = bound.lowest,
                      .highest = bound.highest,
                      .step = bound.quantiser_step()};
  std::array<double, 3> costs{};
  for (int axis = 0; axis < 3; ++axis) {
    const Costs fine = probe(samples, size, axis, 0, bound);
    const Costs middle = probe(samples, size, axis, 1, bound);
    const Costs coarse = probe(samples, size, axis, 2, bound);
    if (fine.cubic <= fine.linear) header.predictors |= cubic_flag(axis, 0);
    if (middle.cubic + coarse.cubic / 4 <= middle.linear + coarse.linear / 4) {
      header.predictors |= cubic_flag(axis, 1);
    }
    costs[axis] = fine.least();
  }
  header.order = order_by_cost(costs);
  if (sizeof(T) == 8 && largest_residual(header) >= kResidualLimit) {
    header.predictors |= kSplitResiduals;
  }
  return header;
}

template std::array<double, 3> axis_costs(const float*, const Index3&, const Bound<float>&);
template std::array<double, 3> axis_costs(const double*, const Index3&, const Bound<double>&);
template MethodHeader tune_interp(const float*, const Index3&, const Bound<float>&);
template MethodHeader tune_interp(const double*, const Index3&, const Bound<double>&);

}  // namespace wavepatch::detail
