#include "wavepatch/proxy/reader_proxy.hpp"

#include <set>
#include <utility>

#include "reader/proxy/colouring.hpp"
#include "reader/proxy/opening.hpp"
#include "reader/proxy/point_size.hpp"
#include "reader/proxy/selections.hpp"
#include "wavepatch/proxy/messages.hpp"
#include "wavepatch/support/names.hpp"

namespace wavepatch::pv {
namespace {

using vtkio::Need;
using vtkio::Scene;

/// How long a window waits for a pass, before it leaves it to the background.
constexpr double kWaitSeconds = 0.05;

/// Sets a flag while it lives.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag), before_(std::exchange(flag, true)) {}
  ~Raised() { flag_ = before_; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;

 private:
  bool& flag_;
  bool before_;
};

/// While a view is captured, the others do not count.
Scene scene_of(const std::vector<Shown>& all_shown) {
  Scene scene;
  scene.saving = std::ranges::any_of(all_shown, &Shown::is_captured);
  for (const Shown& shown : all_shown) {
    if (scene.saving && !shown.is_captured) continue;
    if (!scene.time) scene.time = shown.view.number("ViewTime");
    if (shown.from_picture && shown.shows_samples) scene.drawings.push_back(shown.drawing);
  }
  return scene;
}

/// True if the reader may have to start its picture again.
bool may_change_blocks(const Scene& before, const Scene& now) {
  return !std::ranges::equal(before.drawings, now.drawings, [](const auto& a, const auto& b) {
    return a.needs_one_block == b.needs_one_block && a.contour == b.contour;
  });
}

Interval interval_of(const Json& ends) {
  return ends.is_null() || ends[0].is_null() || ends[1].is_null() ? Interval()
                                                                  : Interval{ends[0], ends[1]};
}

std::vector<Proxy> readers_beside(const Proxy& reader) {
  std::vector<Proxy> others;
  for (const Handle handle : reader.client().sources()) {
    const Proxy other(reader.client(), handle);
    if (other != reader && other.name().starts_with("WavePatch") &&
        other.text("FileName") == reader.text("FileName"))
      others.push_back(other);
  }
  return others;
}

}  // namespace

class ReaderProxy::State {
 public:
  explicit State(Client& of) : client(of) {}

  [[nodiscard]] Proxy reader() const { return {client, client.reader()}; }
  [[nodiscard]] bool is_progressive() const { return reader().is_on("Progressive"); }

  const Json& status() {
    if (std::exchange(status_is_stale, false)) {
      status_text = client.fetch_status();
      status_ = Json::accept(status_text) ? Json::parse(status_text) : Json::object();
    }
    return status_;
  }
  bool has_picture() { return status().value("picture", false); }

  Demands synchronize(bool before_update) {
    const Raised raised(is_working);
    const bool progressive = is_progressive();
    Demands demands = demands_on(reader(), progressive);
    if (progressive && select_by_positions(demands)) demands = demands_on(reader(), true);
    adjust_new_representations(demands);
    drop_stale_outputs();
    const Scene seen = scene_of(demands.shown);
    // ParaView connects a consumer to the reader's own output again whenever its input is set.
    send_routes(demands, seen.time ? seen.time : view_time_of(reader()), before_update);
    send_scene(demands, seen);
    return demands;
  }

  /// True if the picture has changed.
  bool read_pass(const Demands& demands, double seconds) {
    const Json passes = status().value("passes", Json());
    client.refine_for(seconds);
    status_is_stale = true;
    if (status().value("passes", Json()) == passes) return false;
    mark_picture_dirty(demands);
    // The panels go by the reader's own output, which may have no consumer to update it.
    client.update_reader(scene.time);
    return true;
  }

  double wanted_point_scale() {
    return point_scale(reader().is_on("ScalePoints") ? status().value("fraction", 1.0) : 1);
  }

  Client& client;
  bool is_working = false;
  bool status_is_stale = true;
  std::string status_text;
  ColourRanges colour_ranges;
  /// What the reader was last told: by consumer and port, the needs other than the picture.
  std::map<std::pair<std::uint32_t, int>, Need> routes;
  Scene scene;
  Scene scene_at_last_turn;

 private:
  void adjust_new_representations(const Demands& demands) {
    for (const Shown& shown : demands.shown) {
      if (shown.source.handle() == client.reader() &&
          adjusted_.insert(shown.representation.id()).second && has_picture() &&
          status().contains("cells")) {
        set_opacity_distance(shown, status()["cells"]);
      }
    }
  }

  /// An AMR mesh comes as one of two kinds of composite data. VTK keeps a filter's composite output
  /// when its input changes from one to the other, and then cannot fill it.
  void drop_stale_outputs() {
    const std::pair form(is_progressive(), reader().text("Grid"));
    if (std::exchange(form_, form).value_or(form) == form || !reader().is_on("HasAmr")) return;
    for (const Handle filter : filters_after(reader())) client.drop_outputs(filter);
  }

  /// Uses the routes from before this update, since the selection was made on their data.
  bool select_by_positions(const Demands& demands) {
    bool changed = false;
    for (const Shown& shown : demands.shown) {
      const auto route = routes.find({shown.branch, 0});
      const bool was_exact = route != routes.end() && !route->second.follows_picture();
      if (!shown.source.selection() || (was_exact && shown.source.handle() != client.reader()))
        continue;
      if (!has_picture()) return false;
      changed = select_by_position(shown) || changed;
    }
    return changed;
  }

  void send_routes(const Demands& demands, std::optional<double> time, bool even_if_unchanged) {
    const auto before = std::exchange(routes, {});
    std::vector<Route> sent;
    std::vector<Handle> changed;
    for (const auto& [consumer, port, need] : demands.branches) {
      const auto old = before.find({consumer.id(), port});
      const Need was = old != before.end() ? old->second : Need();
      if (consumer.id() == 0 || (need == Need() && was == Need())) continue;
      if (need != Need()) routes[{consumer.id(), port}] = need;
      if (need != was) changed.push_back(consumer.handle());
      sent.push_back({consumer.handle(), port, to_text(need)});
    }
    const bool is_new_time = std::exchange(view_time_, time) != time;
    if (routes == before && !is_new_time && (routes.empty() || !even_if_unchanged)) return;
    client.send_routes(sent, is_new_time ? time : std::nullopt);
    for (const Handle consumer : changed) client.mark_dirty(consumer);
  }

  void send_scene(const Demands& demands, const Scene& seen) {
    const auto others = std::ranges::count_if(readers_beside(reader()), [](const Proxy& other) {
      return other.is_on("Progressive") && is_shown(other);
    });
    const Scene before = std::exchange(scene, seen);
    scene.budget_share = 1 / static_cast<double>(others + 1);
    if (scene == before) return;
    client.send_scene(to_text(scene));
    status_is_stale = true;
    if (is_progressive() && may_change_blocks(before, scene)) mark_picture_dirty(demands);
  }

  /// The exact branches stay as they are.
  void mark_picture_dirty(const Demands& demands) const {
    for (const Branch& branch : demands.branches) {
      if (branch.need.follows_picture()) client.mark_dirty(branch.consumer.handle());
    }
  }

  Json status_ = Json::object();
  std::set<std::uint32_t> adjusted_;
  std::optional<double> view_time_;
  std::optional<std::pair<bool, std::string>> form_;
};

ReaderProxy::ReaderProxy(Client& client) : state_(std::make_unique<State>(client)) {}

ReaderProxy::~ReaderProxy() = default;

bool ReaderProxy::is_working() const {
  return state_->is_working;
}

void ReaderProxy::before_update() {
  if (state_->is_working) return;
  const Raised raised(state_->is_working);
  const Demands demands = state_->synchronize(true);
  if (state_->scene.saving && state_->is_progressive()) {
    state_->read_pass(demands, ViewSession::kForever);
    set_point_scale(demands.shown, state_->wanted_point_scale());
  }
  state_->status_is_stale = true;
}

void ReaderProxy::after_update() {
  state_->status_is_stale = true;
}

bool ReaderProxy::has_side_outputs() const {
  return !state_->routes.empty();
}

bool ReaderProxy::refine(double seconds) {
  const Demands demands = state_->synchronize(true);
  const Raised raised(state_->is_working);
  bool changed = state_->is_progressive() && state_->read_pass(demands, seconds);
  if (state_->has_picture()) {
    const Json fields = state_->status().value("fields", Json::array());
    changed = state_->colour_ranges.extend(demands.shown, fields) || changed;
  }
  return set_point_scale(demands.shown, state_->wanted_point_scale()) || changed;
}

ReaderProxy::Turn ReaderProxy::take_turn(bool is_paused) {
  const Demands demands = state_->synchronize(false);
  const bool is_moving = std::exchange(state_->scene_at_last_turn, state_->scene) != state_->scene;
  if (is_moving) return Turn::moving;
  if (is_paused || (have_point_scale(demands.shown, state_->wanted_point_scale()) &&
                    state_->status().value("done", true))) {
    return Turn::idle;
  }
  return refine(kWaitSeconds) ? Turn::needs_render : Turn::reading;
}

const std::string& ReaderProxy::status() {
  state_->status();
  return state_->status_text;
}

WholeMesh ReaderProxy::whole_mesh() {
  WholeMesh whole;
  if (!state_->has_picture() || !state_->status().contains("fields")) return whole;
  const Json& status = state_->status();
  if (status.contains("points")) whole.points = status["points"].get<Index3>();
  whole.bounds = status["bounds"];
  for (const Json& field : status["fields"]) {
    vtkio::DataArray& array = whole.arrays[field["centering"] == "cell" ? 1 : 0].emplace_back();
    array.name = field["name"];
    array.type = detail::parse_enum<Type>(field["type"].get<std::string>());
    array.components = static_cast<int>(field["ranges"].size());
    std::ranges::transform(field["ranges"], std::back_inserter(array.ranges), interval_of);
    const auto zeros =
        std::make_shared<std::vector<std::byte>>(array.components * size_of(array.type));
    // ParaView's writers of tables pass over arrays that are empty.
    array.count = 1;
    array.values = {zeros, zeros->data()};
    array.magnitude_range = interval_of(field["magnitude_range"]);
  }
  return whole;
}

std::vector<Handle> ReaderProxy::readers_of_dataset() {
  std::vector<Handle> readers{state_->client.reader()};
  for (const Proxy& other : readers_beside(state_->reader())) readers.push_back(other.handle());
  return readers;
}

MeshesToOpen ReaderProxy::meshes_to_open() {
  return meshes_of(state_->reader());
}

void ReaderProxy::show_as_picture(Handle representation) {
  show_new_picture({state_->client, representation}, state_->reader(), state_->status());
}

void ReaderProxy::place_region_box(Handle box) {
  const Proxy unused(state_->client, box);
  if (unused && unused != state_->reader().proxy("RefineRegion"))
    place_box(unused, state_->status());
}

}  // namespace wavepatch::pv
