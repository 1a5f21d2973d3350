#include "meshes/particles/read/particle_view.hpp"

#include <utility>

#include "meshes/particles/kind.hpp"
#include "reader/tables/slice_plan.hpp"
#include "reader/view/samples.hpp"

namespace wavepatch::detail {
namespace {

bool draws_the_same(const ParticleDetail& a, const ParticleDetail& b) {
  return a.fine == b.fine && a.coarse == b.coarse && (a.fine == a.coarse || a.focused == b.focused);
}

view::Content with_positions(view::Content content, const ParticleSetInfo& set) {
  if (!set.fields.empty()) content.fields.emplace_back(kPosition);
  return content;
}

}  // namespace

std::unique_ptr<MeshView> ParticleKind::view(const Step& step, const view::Content& content) {
  return std::make_unique<ParticleView>(step, content);
}

ParticleView::ParticleView(const Step& step, view::Content content)
    : content_(std::move(content)),
      set_(step.particles(content_.mesh)),
      stored_fields_(chosen_fields(set_.info().fields, with_positions(content_, set_.info()))) {
  for (const FieldInfo& field : stored_fields_) shown_fields_.push_back(as_shown(field, content_));
}

double ParticleView::surface_size() const {
  return static_cast<double>(set_.info().count);
}

double ParticleView::particle_bytes() const {
  return tuple_bytes(shown_fields_) + 2 * sizeof(std::int32_t);
}

ParticleQuery ParticleView::query(ParticleRange range, const view::Piece& piece) const {
  ParticleQuery query{.range = range, .part = piece.index, .parts = piece.count};
  for (const FieldInfo& field : stored_fields_) query.fields.push_back(field.name);
  return query;
}

view::Block ParticleView::to_block(const Particles& particles) const {
  view::Block block{.geometry = {.points = {particles.count, 1, 1}}};
  for (std::size_t f = 0; f < stored_fields_.size(); ++f) {
    auto& samples = block.arrays.emplace_back(allocate_samples(stored_fields_[f], particles.count));
    std::ranges::copy(particles.columns[f].bytes, samples.get());
    convert_samples(samples, particles.count, stored_fields_[f], content_);
  }
  return block;
}

void ParticleView::load(const ParticleDetail& wanted, const view::Piece& piece) {
  const std::optional<ParticleDetail>& have = loaded_detail_;
  const bool goes_on = have && have->coarse == wanted.coarse && have->fine <= wanted.fine &&
                       (have->fine == have->coarse || have->focused == wanted.focused);
  if (!goes_on) {
    loaded_detail_.reset();
    loaded_ = set_.stored_->read_for_picture(query({0, wanted.coarse}, piece));
    loaded_detail_ = {wanted.coarse, wanted.coarse};
  }
  const StoredTable& stored = *set_.stored_;
  std::vector<FileSlices> files = plan_slices(stored, query({have->fine, wanted.fine}, piece), {});
  for (FileSlices& file : files) {
    const std::vector<bool>& focused = wanted.focused[file.file];
    for (std::size_t leaf = 0; leaf < file.slices.size(); ++leaf) {
      if (focused.empty() || !focused[leaf]) file.slices[leaf] = {};
    }
  }
  read_slices(stored, files, {}, loaded_);
  loaded_detail_ = wanted;
}

void ParticleView::set_next(ParticleRefinement refinement, std::vector<view::Block> blocks) {
  const auto all = static_cast<double>(set_.info().count);
  view::Picture picture;
  picture.fraction_done = refinement.fraction_done;
  picture.limited_by_budget = refinement.limited_by_budget;
  picture.fraction = all > 0 ? static_cast<double>(refinement.detail.fine) / all : 1;
  picture.points = refinement.shown;
  // They are kept both as they were read and in the block.
  picture.bytes = 2 * static_cast<double>(blocks[0].geometry.points[0]) * particle_bytes();
  picture.blocks = std::move(blocks);
  next_ = {std::move(picture), std::move(refinement)};
}

void ParticleView::read_first_picture(const view::Focus& focus, const view::Piece& piece) {
  loaded_detail_.reset();
  ParticleRefinement first = first_picture(*set_.stored_, focus, particle_bytes());
  load(first.detail, piece);
  set_next(std::move(first), {to_block(loaded_)});
}

void ParticleView::read_pass(const view::Focus& focus, const view::Piece& piece) {
  const ParticleDetail& before = shown_.refinement.detail;
  ParticleRefinement next = next_pass(*set_.stored_, focus, particle_bytes(), before);
  if (draws_the_same(next.detail, before)) return set_next(std::move(next), shown_.picture.blocks);
  load(next.detail, piece);
  set_next(std::move(next), {to_block(loaded_)});
}

bool ParticleView::show() {
  const bool changed = !draws_the_same(next_.refinement.detail, shown_.refinement.detail);
  shown_ = std::exchange(next_, {});
  return changed;
}

bool ParticleView::is_sharp(const view::Focus& focus) const {
  return focus.drawings.empty() || shown_.refinement.sharp;
}

bool ParticleView::is_sharp(const view::Focus& focus, const view::Measurement& shown) const {
  const std::int64_t count = set_.fraction(shown.fraction).end;
  return count == set_.info().count || static_cast<double>(count) >= particles_for_screen(focus);
}

MeshView::Planned ParticleView::plan(const view::Measurement& measurement) const {
  const ParticleRange range = set_.fraction(measurement.fraction);
  const view::Piece piece = measurement.piece;
  // They are read first, and then copied.
  return {2 * static_cast<double>(range.end) * particle_bytes() / piece.count,
          [this, range, piece] { return std::vector{to_block(set_.read(query(range, piece)))}; }};
}

MeshView::Planned ParticleView::plan_picture_exact_at(const view::Places& /*places*/,
                                                      const view::Focus& /*focus*/,
                                                      const view::Piece& piece) const {
  return plan({.piece = piece});
}

}  // namespace wavepatch::detail
