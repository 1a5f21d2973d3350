#include <atomic>
#include <future>

#include "meshes/kinds.hpp"
#include "reader/view/mesh_view.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch {

using namespace detail;

namespace {

/// About what is decoded, fetched and drawn in the time of a first picture.
constexpr double kSmallBytes = 32 << 20;
constexpr double kSmallRemoteBytes = 4 << 20;
constexpr double kSmallSurface = 1 << 20;
/// Rendering the picture takes memory too.
constexpr double kShareForSaving = 0.25;
/// One block may become one texture, and OpenGL drivers refuse larger ones.
constexpr double kLargestTextureBytes = 2e9;

const MeshInfo& find_mesh(const StepInfo& step, const view::Content& content) {
  std::vector<const MeshInfo*> of_kind;
  for (const MeshInfo& mesh : step.meshes) {
    if (mesh.kind != content.kind) continue;
    if (mesh.name == content.mesh) return mesh;
    of_kind.push_back(&mesh);
  }
  if (content.mesh.empty() && of_kind.size() == 1) return *of_kind[0];
  fail(ErrorKind::not_found, "step ", step.step, " has no mesh ", quote(content.mesh),
       " of the kind ", quote(content.kind), "; its meshes: ", list_names(step.meshes));
}

}  // namespace

double view::budget_for_saving(const std::vector<Drawing>& drawings, double free_bytes) {
  const double share = kShareForSaving * free_bytes;
  const bool is_texture = std::ranges::any_of(drawings, &Drawing::needs_one_block);
  return is_texture ? std::min(share, kLargestTextureBytes) : share;
}

/// Reads on a thread of its own until it is destroyed.
class ViewSession::Pass {
 public:
  Pass(MeshView& mesh, view::Focus focus, const view::Piece& piece)
      : focus_(std::move(focus)), reading_(std::async(std::launch::async, [this, &mesh, piece] {
          const Interruptible until([this] { return cancelled_.load(); });
          mesh.read_pass(focus_, piece);
        })) {}
  ~Pass() { cancelled_ = true; }
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;

  [[nodiscard]] const view::Focus& focus() const { return focus_; }

  bool wait(double seconds) {
    if (!reading_.valid()) return true;
    if (seconds != kForever &&
        reading_.wait_for(std::chrono::duration<double>(seconds)) != std::future_status::ready) {
      return false;
    }
    reading_.get();
    return true;
  }

 private:
  view::Focus focus_;
  std::atomic<bool> cancelled_ = false;
  /// Last, since its destructor waits for the thread that uses the others.
  std::future<void> reading_;
};

ViewSession::ViewSession(const Step& step, const view::Content& content)
    : info_(find_mesh(step.info(), content)) {
  info_.require_readable();
  view::Content named = content;
  named.mesh = info_.name;
  with_kind(info_.kind, [&]<class Kind>(Kind /*kind*/) { mesh_ = Kind::view(step, named); });
}

ViewSession::~ViewSession() = default;

const std::vector<FieldInfo>& ViewSession::fields() const {
  return mesh_->fields();
}
const GridInfo* ViewSession::grid() const {
  return mesh_->grid();
}
const AmrInfo* ViewSession::amr() const {
  return mesh_->amr();
}

const CurvilinearInfo* ViewSession::curvilinear() const {
  return mesh_->curvilinear();
}

const UnstructuredInfo* ViewSession::unstructured() const {
  return mesh_->unstructured();
}

const MeshInfo& ViewSession::mesh() const {
  return info_;
}

const view::Picture& ViewSession::picture(const view::Focus& focus, const view::Piece& piece) {
  if (!suits(focus, piece)) {
    cancel_pass();
    mesh_->read_first_picture(focus, piece);
    mesh_->show();
    piece_ = piece;
    refined_for_.reset();
  }
  return mesh_->picture();
}

const view::Picture* ViewSession::shown() const {
  return piece_ ? &mesh_->picture() : nullptr;
}

bool ViewSession::suits(const view::Focus& focus, const view::Piece& piece) const {
  return piece_ == piece && mesh_->suits(focus);
}

bool ViewSession::is_done(const view::Focus& focus) const {
  return refined_for_ == focus && mesh_->picture().fraction_done == 1;
}

bool ViewSession::is_sharp(const view::Focus& focus) const {
  return piece_ && mesh_->is_sharp(focus);
}

bool ViewSession::is_sharp(const view::Focus& focus, const view::Measurement& shown) const {
  return mesh_->is_sharp(focus, shown);
}

void ViewSession::begin_pass(const view::Focus& focus, const view::Piece& piece) {
  picture(focus, piece);
  if (pass_ && pass_->focus() == focus) return;
  cancel_pass();
  pass_ = std::make_unique<Pass>(*mesh_, focus, piece);
}

bool ViewSession::wait_for_pass(double seconds) {
  try {
    return !pass_ || pass_->wait(seconds);
  } catch (...) {
    cancel_pass();
    throw;
  }
}

bool ViewSession::finish_pass() {
  if (!pass_) return false;
  wait_for_pass();
  refined_for_ = pass_->focus();
  pass_.reset();
  return mesh_->show();
}

void ViewSession::cancel_pass() {
  pass_.reset();
}

bool ViewSession::refine(const view::Focus& focus, const view::Piece& piece) {
  const bool starts_again = !suits(focus, piece);
  begin_pass(focus, piece);
  return finish_pass() || starts_again;
}

double ViewSession::bytes_of(const view::Measurement& measurement) const {
  return mesh_->plan(measurement).bytes;
}

std::optional<int> ViewSession::finest_level_within(double bytes,
                                                    view::Measurement measurement) const {
  for (int& level = measurement.level;
       curvilinear() != nullptr && level <= curvilinear()->max_level; ++level) {
    if (bytes_of(measurement) <= bytes) return level;
  }
  if (grid() == nullptr) return std::nullopt;
  const Box all = grid()->geometry.extent(Centering::point);
  const Box region = measurement.region.value_or(all).intersection(all);
  for (int& level = measurement.level;
       level <= grid()->max_level() && !region.at_level(level).empty(); ++level) {
    if (bytes_of(measurement) <= bytes) return level;
  }
  return std::nullopt;
}

std::vector<view::Block> ViewSession::measure(const view::Measurement& measurement) const {
  return mesh_->plan(measurement).read();
}

Box ViewSession::extent_of(const view::Measurement& measurement) const {
  return mesh_->extent_of(measurement);
}

std::vector<view::Block> ViewSession::picture_exact_at(const view::Places& places,
                                                       const view::Focus& focus,
                                                       const view::Piece& piece) const {
  return mesh_->plan_picture_exact_at(places, focus, piece).read();
}

double ViewSession::bytes_of_picture_exact_at(const view::Places& places, const view::Focus& focus,
                                              const view::Piece& piece) const {
  return mesh_->plan_picture_exact_at(places, focus, piece).bytes;
}

bool ViewSession::is_small(double budget_bytes, bool remote) const {
  double stored = 0;
  for (const FieldInfo& field : fields()) stored += static_cast<double>(field.stored_bytes);
  return bytes_of({}) <= std::min(kSmallBytes, budget_bytes) &&
         mesh_->surface_size() <= kSmallSurface && (!remote || stored <= kSmallRemoteBytes);
}

}  // namespace wavepatch
