#include "core/codec/excerpt.hpp"

#include <algorithm>
#include <cmath>

#include "core/codec/entropy/residuals.hpp"
#include "core/codec/interp_job.hpp"
#include "wavepatch/support/limits.hpp"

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

/// Copies `box` between packed arrays of the boxes `from_box` and `to_box`.
template <class T>
void copy_between(const T* from, const Box& from_box, T* to, const Box& to_box, const Box& box) {
  if (box.empty()) return;
  copy_box(packed_view(reinterpret_cast<const std::byte*>(from), from_box, sizeof(T)),
           packed_view(reinterpret_cast<std::byte*>(to), to_box, sizeof(T)), box, sizeof(T));
}

}  // namespace

void Excerpt::get_header(ByteReader& in) {
  header_.order = order_from_code(in.get<std::uint8_t>());
  header_.predictors = in.get<std::uint8_t>();
  with_float(type_, [&]<class T>(T /*zero*/) {
    for (double* value : {&header_.lowest, &header_.highest, &header_.step, &root_})
      *value = in.get<T>();
    residuals_.resize(splits_residuals<T>(header_) ? 2 : 1);
  });
}

void Excerpt::get_lists(ByteReader& in, std::size_t count, Scratch& scratch) {
  auto* values = scratch.residuals.reserve<std::int32_t>(count);
  for (std::vector<std::int32_t>& list : residuals_) {
    get_residuals(in, values, count, scratch.coded);
    list.insert(list.end(), values, values + count);
  }
}

std::optional<Excerpt> Excerpt::of_patch(const PatchShape& shape, std::span<const ByteSpan> streams,
                                         Scratch& scratch) {
  if (streams.back().empty()) return std::nullopt;
  Excerpt whole;
  whole.type_ = shape.type;
  whole.window_.hi = whole.patch_ = shape.size;
  ByteReader in(streams.back());
  const auto method = in.get<Method>();
  if (method == Method::constant) {
    whole.root_ =
        with_float(shape.type, [&]<class T>(T /*zero*/) -> double { return in.get<T>(); });
    if (!std::isfinite(whole.root_)) return std::nullopt;
    whole.header_.lowest = whole.header_.highest = whole.root_;
    whole.residuals_.emplace_back(shape.samples(0) - 1);
    return whole;
  }
  if (method != Method::interp) return std::nullopt;
  whole.get_header(in);
  for (std::vector<std::int32_t>& list : whole.residuals_) list.reserve(shape.samples(0));
  for (int level = shape.base_level; level >= 0; --level) {
    if (level < shape.base_level) in = ByteReader(streams[level]);
    const std::size_t count =
        samples_added(passes_of(shape.size, level, shape.base_level, whole.header_.order));
    if (level == shape.base_level || !in.done()) {
      whole.get_lists(in, count, scratch);
    } else {
      for (std::vector<std::int32_t>& list : whole.residuals_) list.resize(list.size() + count);
    }
  }
  return whole;
}

Excerpt Excerpt::get(ByteReader& in, Type type, const Index3& size, Scratch& scratch) {
  Excerpt excerpt;
  excerpt.type_ = type;
  for (int axis = 0; axis < 3; ++axis) {
    const std::uint64_t edge = in.varint();
    const std::uint64_t first = in.varint();
    expect(edge <= kLongestPatchEdge && first < edge && first + size[axis] <= edge,
           "an excerpt lies outside its source");
    excerpt.patch_[axis] = static_cast<std::int64_t>(edge);
    excerpt.window_.lo[axis] = static_cast<std::int64_t>(first);
    excerpt.window_.hi[axis] = excerpt.window_.lo[axis] + size[axis];
  }
  excerpt.get_header(in);
  excerpt.get_lists(in, residuals_in(passes_for(excerpt.patch_, excerpt.header_, excerpt.window_)),
                    scratch);
  return excerpt;
}

void Excerpt::put(Bytes& out, Scratch& scratch) const {
  for (int axis = 0; axis < 3; ++axis) {
    put_varint(out, patch_[axis]);
    put_varint(out, window_.lo[axis]);
  }
  detail::put(out, std::array{order_code(header_.order), header_.predictors});
  with_float(type_, [&]<class T>(T /*zero*/) {
    for (const double value : {header_.lowest, header_.highest, header_.step, root_})
      detail::put(out, static_cast<T>(value));
  });
  for (const std::vector<std::int32_t>& list : residuals_) {
    auto* values = scratch.residuals.reserve<std::int32_t>(list.size());
    std::ranges::copy(list, values);
    put_residuals(out, values, list.size(), scratch.coded);
  }
}

Excerpt Excerpt::narrowed(const Box& window) const {
  const std::vector<WindowPass> held = passes_for(patch_, header_, window_);
  const std::vector<WindowPass> wanted = passes_for(patch_, header_, window);
  Excerpt part;
  part.type_ = type_;
  part.patch_ = patch_;
  part.window_ = window;
  part.header_ = header_;
  part.root_ = root_;
  for (const std::vector<std::int32_t>& list : residuals_) {
    const std::int32_t* from = list.data();
    std::int32_t* to = part.residuals_.emplace_back(residuals_in(wanted)).data();
    for (std::size_t i = 0; i < held.size(); ++i) {
      copy_between(from, held[i].added, to, wanted[i].added, wanted[i].added);
      from += held[i].added.volume();
      to += wanted[i].added.volume();
    }
  }
  return part;
}

template <class T>
void Excerpt::decode_as(const View& out, const Index3& first, Scratch& scratch) const {
  // A kernel takes the ends of its array for those of the patch, so what it makes there is dropped.
  Box made{{}, {1, 1, 1}};
  *scratch.stages[1].reserve<T>(1) = static_cast<T>(root_);
  std::size_t done = 0;
  for (const WindowPass& part : passes_for(patch_, header_, window_)) {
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

void Excerpt::decode(const View& out, const Index3& first, Scratch& scratch) const {
  with_float(type_, [&]<class T>(T /*zero*/) { decode_as<T>(out, first, scratch); });
}

}  // namespace wavepatch::detail
