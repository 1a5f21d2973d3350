#include "core/codec/interp_excerpt.hpp"

#include <algorithm>
#include <cmath>

#include "core/codec/entropy/residuals.hpp"
#include "core/codec/interp_job.hpp"

namespace wavepatch::detail {
namespace {

/// The part of a pass that a window depends on.
struct WindowPass {
  Pass pass;
  /// The samples that it takes, and those that it adds. Along its axis, each counts only its own.
  Box before;
  Box added;
};

std::vector<WindowPass> passes_for(const Index3& patch, const MethodHeader& header, Box needed) {
  const std::vector<Pass> whole = passes_of(patch, 0, 0, header.order);
  std::vector<WindowPass> passes;
  for (auto pass = whole.rbegin(); pass != whole.rend(); ++pass) {
    const int axis = pass->axis;
    Box added = needed;
    const std::int64_t first = added.lo[axis] /= 2;
    const std::int64_t end = added.hi[axis] /= 2;
    const int reach = (header.predictors & cubic_flag(axis, pass->level)) != 0 ? 1 : 0;
    needed.lo[axis] = first == end ? first : std::max<std::int64_t>(first - reach, 0);
    needed.hi[axis] = first == end ? first + 1 : std::min(end + 1 + reach, pass->coarse);
    passes.push_back({*pass, needed, added});
  }
  std::ranges::reverse(passes);
  return passes;
}

std::size_t residuals_in(const std::vector<WindowPass>& passes) {
  std::size_t count = 0;
  for (const WindowPass& pass : passes) count += pass.added.volume();
  return count;
}

}  // namespace

void InterpExcerpt::get_header(ByteReader& in) {
  header_.order = order_from_code(in.get<std::uint8_t>());
  header_.predictors = in.get<std::uint8_t>();
  with_float(source_.type, [&]<class T>(T /*zero*/) {
    for (double* value : {&header_.lowest, &header_.highest, &header_.step, &root_})
      *value = in.get<T>();
    residuals_.resize(splits_residuals<T>(header_) ? 2 : 1);
  });
}

void InterpExcerpt::get_lists(ByteReader& in, std::size_t count, Scratch& scratch) {
  auto* values = scratch.residuals.reserve<std::int32_t>(count);
  for (std::vector<std::int32_t>& list : residuals_) {
    get_residuals(in, values, count, scratch.coded);
    list.insert(list.end(), values, values + count);
  }
}

std::unique_ptr<Excerpt> InterpExcerpt::of_constant(const PatchShape& source, ByteReader in) {
  auto whole = std::make_unique<InterpExcerpt>(source, Box{{}, source.size});
  whole->root_ =
      with_float(source.type, [&]<class T>(T /*zero*/) -> double { return in.get<T>(); });
  if (!std::isfinite(whole->root_)) return nullptr;
  whole->header_.lowest = whole->header_.highest = whole->root_;
  whole->residuals_.emplace_back(source.samples(0) - 1);
  return whole;
}

InterpExcerpt::InterpExcerpt(const PatchShape& source, ByteReader in,
                             std::span<const ByteSpan> streams, Scratch& scratch)
    : Excerpt(source, {{}, source.size}) {
  get_header(in);
  for (std::vector<std::int32_t>& list : residuals_) list.reserve(source.samples(0));
  for (int level = source.base_level; level >= 0; --level) {
    if (level < source.base_level) in = ByteReader(streams[level]);
    const std::size_t count =
        samples_added(passes_of(source.size, level, source.base_level, header_.order));
    if (level == source.base_level || !in.done()) {
      get_lists(in, count, scratch);
    } else {
      for (std::vector<std::int32_t>& list : residuals_) list.resize(list.size() + count);
    }
  }
}

InterpExcerpt::InterpExcerpt(const PatchShape& source, const Box& window, ByteReader& in,
                             Scratch& scratch)
    : Excerpt(source, window) {
  get_header(in);
  get_lists(in, residuals_in(passes_for(source.size, header_, window)), scratch);
}

void InterpExcerpt::put_contents(Bytes& out, Scratch& scratch) const {
  detail::put(out, Method::interp);
  detail::put(out, std::array{order_code(header_.order), header_.predictors});
  with_float(source_.type, [&]<class T>(T /*zero*/) {
    for (const double value : {header_.lowest, header_.highest, header_.step, root_})
      detail::put(out, static_cast<T>(value));
  });
  for (const std::vector<std::int32_t>& list : residuals_) {
    auto* values = scratch.residuals.reserve<std::int32_t>(list.size());
    std::ranges::copy(list, values);
    put_residuals(out, values, list.size(), scratch.coded);
  }
}

std::unique_ptr<Excerpt> InterpExcerpt::narrowed(const Box& window) const {
  const std::vector<WindowPass> held = passes_for(source_.size, header_, window_);
  const std::vector<WindowPass> wanted = passes_for(source_.size, header_, window);
  auto part = std::make_unique<InterpExcerpt>(source_, window);
  part->header_ = header_;
  part->root_ = root_;
  for (const std::vector<std::int32_t>& list : residuals_) {
    const std::int32_t* from = list.data();
    std::int32_t* to = part->residuals_.emplace_back(residuals_in(wanted)).data();
    for (std::size_t i = 0; i < held.size(); ++i) {
      copy_between(from, held[i].added, to, wanted[i].added, wanted[i].added);
      from += held[i].added.volume();
      to += wanted[i].added.volume();
    }
  }
  return part;
}

template <class T>
void InterpExcerpt::decode_as(const View& out, const Index3& first, Scratch& scratch) const {
  // A kernel takes the ends of its array for those of the patch, so what it makes there is dropped.
  Box made{{}, {1, 1, 1}};
  *scratch.stages[1].reserve<T>(1) = static_cast<T>(root_);
  std::size_t done = 0;
  for (const WindowPass& part : passes_for(source_.size, header_, window_)) {
    const int axis = part.pass.axis;
    T* coarse = scratch.stages[0].reserve<T>(part.before.volume());
    copy_between(scratch.stages[1].data<T>(), made, coarse, part.before, part.before);
    made = part.before;
    made.lo[axis] *= 2;
    made.hi[axis] = std::min(2 * made.hi[axis], part.pass.fine);
    Pass pass{part.pass.level, axis, 1, part.before.size()[axis], made.size()[axis], 1};
    for (int other = 0; other < axis; ++other) pass.inner *= made.size()[other];
    for (int other = axis + 1; other < 3; ++other) pass.outer *= made.size()[other];
    InterpPass<T> job =
        job_for<T>(header_, pass, coarse, scratch.stages[1].reserve<T>(made.volume()));
    if (pass.odd() == 0) {
      std::copy_n(coarse, made.volume(), job.fine);
      continue;
    }
    Box added = part.before;
    added.hi[axis] = added.lo[axis] + pass.odd();
    const Box& needed = part.added;
    const auto spread = [&](const std::vector<std::int32_t>& list, Buffer& buffer) {
      auto* values = buffer.reserve<std::int32_t>(added.volume());
      std::fill_n(values, added.volume(), 0);
      copy_between(list.data() + done, needed, values, added, needed);
      return values;
    };
    job.residuals = spread(residuals_[0], scratch.residuals);
    if (residuals_.size() > 1) job.high_residuals = spread(residuals_[1], scratch.high_residuals);
    done += part.added.volume();
    decode_pass(job);
  }
  copy_box(packed_view(scratch.stages[1].data(), made, sizeof(T)),
           {out.at(first), window_.lo, out.strides}, window_, sizeof(T));
}

void InterpExcerpt::decode(const View& out, const Index3& first, Scratch& scratch) const {
  with_float(source_.type, [&]<class T>(T /*zero*/) { decode_as<T>(out, first, scratch); });
}

}  // namespace wavepatch::detail
