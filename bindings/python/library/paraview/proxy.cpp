// The portable plugin's proxy in the client: wavepatch_paraview/client/.
#include "bindings/python/library/calls.hpp"
#include "bindings/python/library/paraview/arrays.hpp"
#include "bindings/python/library/paraview/partner.hpp"
#include "wavepatch/proxy/reader_proxy.hpp"
#include "wavepatch/proxy/url_secrets.hpp"
#include "wavepatch/support/location.hpp"

namespace wavepatch::python {
namespace {

using namespace pv;

class PythonClient final : public Client, public Partner {
 public:
  Handle reader() override { return ask<Handle>("reader"); }
  std::vector<Handle> sources() override { return ask<std::vector<Handle>>("sources"); }
  ProxyFacts facts_of(Handle proxy) override {
    const auto [name, kind, id, parent] =
        ask<std::tuple<std::string, int, std::uint32_t, Handle>>("facts_of", proxy);
    return {name, static_cast<ProxyFacts::Kind>(kind), id, parent};
  }
  std::vector<Consumer> consumers_of(Handle proxy) override {
    std::vector<Consumer> consumers;
    for (const auto& [handle, port] :
         ask<std::vector<std::pair<Handle, int>>>("consumers_of", proxy)) {
      consumers.push_back({handle, port});
    }
    return consumers;
  }
  bool takes_only_blocks(Handle consumer, Handle producer) override {
    return ask<bool>("takes_only_blocks", consumer, producer);
  }

  std::vector<double> numbers_of(Handle proxy, const std::string& property) override {
    return ask<std::vector<double>>("numbers_of", proxy, property);
  }
  std::vector<std::string> texts_of(Handle proxy, const std::string& property) override {
    return ask<std::vector<std::string>>("texts_of", proxy, property);
  }
  std::vector<Handle> proxies_of(Handle proxy, const std::string& property) override {
    return ask<std::vector<Handle>>("proxies_of", proxy, property);
  }
  void set_numbers(Handle proxy, const std::string& property,
                   const std::vector<double>& values) override {
    ask("set_numbers", proxy, property, plain_list(values));
  }
  std::string annotation_of(Handle proxy, const std::string& key) override {
    return ask<std::string>("annotation_of", proxy, key);
  }
  void annotate(Handle proxy, const std::string& key, const std::string& text) override {
    ask("annotate", proxy, key, text);
  }

  RenderView watch_view(Handle handle) override {
    RenderView view;
    view::Camera& camera = view.camera;
    std::tie(camera.matrix, camera.eye, camera.width, camera.height, view.is_captured,
             view.is_exported) =
        ask<std::tuple<std::array<double, 16>, std::array<double, 4>, double, double, bool, bool>>(
            "watch_view", handle);
    return view;
  }
  void set_representation_type(Handle representation, const std::string& type) override {
    ask("set_representation_type", representation, type);
  }
  void colour_by(Handle representation, const std::string& field, bool of_cells) override {
    ask("colour_by", representation, field, of_cells);
  }
  void extend_range(Handle transfer_function, double low, double high) override {
    ask("extend_range", transfer_function, low, high);
  }
  std::array<double, 2> loaded_size() override { return ask<std::array<double, 2>>("loaded_size"); }

  Handle selection_of(Handle source) override { return ask<Handle>("selection_of", source); }
  Handle selection_filter_of(Handle source) override {
    return ask<Handle>("selection_filter_of", source);
  }
  bool was_picked_in(Handle view, std::int64_t id) override {
    return ask<bool>("was_picked_in", view, id);
  }
  std::optional<Located> locate(Handle representation, const Picked& picked,
                                bool is_cell) override {
    const auto found = ask<std::optional<std::array<double, 4>>>(
        "locate", representation, picked.block, picked.process, picked.id, is_cell);
    if (!found) return std::nullopt;
    const auto& [x, y, z, distance] = *found;
    return Located{{x, y, z}, distance};
  }
  void select_by_query(Handle source, int part, const std::string& query, bool of_cells) override {
    ask("select_by_query", source, part, query, of_cells);
  }
  void refuse_selection(Handle source, const std::string& reason) override {
    ask("refuse_selection", source, reason);
  }

  void send_routes(const std::vector<Route>& routes, std::optional<double> new_view_time) override {
    Json list = Json::array();
    for (const Route& route : routes) list.push_back({route.consumer, route.port, route.need});
    ask("send_routes", list, new_view_time ? plain(*new_view_time) : Json());
  }
  void drop_outputs(Handle filter) override { ask("drop_outputs", filter); }
  void send_scene(const std::string& scene) override { ask("send_scene", scene); }
  void refine_for(double seconds) override { ask("refine_for", plain(seconds)); }
  std::string fetch_status() override { return ask<std::string>("fetch_status"); }
  void mark_dirty(Handle consumer) override { ask("mark_dirty", consumer); }
  void update_reader(std::optional<double> time) override {
    ask("update_reader", time ? plain(*time) : Json());
  }

  ReaderProxy own{*this};
};

template <auto kWork>
Json on_proxy(Call& call) {
  auto& python = call.self<PythonClient>();
  return python.during(call, [&] { return kWork(python.own, call); });
}

Json new_proxy(Call& call) {
  call.make<PythonClient>();
  return {};
}

Json before_update(ReaderProxy& proxy, Call& /*call*/) {
  proxy.before_update();
  return {};
}

Json after_update(ReaderProxy& proxy, Call& /*call*/) {
  proxy.after_update();
  return {{"has_side_outputs", proxy.has_side_outputs()}};
}

Json refine(ReaderProxy& proxy, Call& /*call*/) {
  return proxy.refine(ViewSession::kForever);
}

Json take_turn(ReaderProxy& proxy, Call& /*call*/) {
  return std::array{"idle", "moving", "reading",
                    "needs_render"}[static_cast<std::size_t>(proxy.take_turn(false))];
}

Json proxy_status(ReaderProxy& proxy, Call& /*call*/) {
  return proxy.status();
}

Json whole_mesh(ReaderProxy& proxy, Call& /*call*/) {
  const WholeMesh whole = proxy.whole_mesh();
  Json described{{"points", whole.points ? Json(*whole.points) : Json()}, {"bounds", whole.bounds}};
  for (const auto& arrays : whole.arrays) {
    Json& list = described["arrays"].emplace_back(Json::array());
    std::ranges::transform(arrays, std::back_inserter(list), describe_array);
  }
  return described;
}

Json meshes_to_open(ReaderProxy& proxy, Call& /*call*/) {
  const MeshesToOpen found = proxy.meshes_to_open();
  Json meshes = Json::array();
  for (const auto& [property, name] : found.meshes) meshes.push_back(Json::array({property, name}));
  return {{"meshes", meshes}, {"warning", found.warning}};
}

Json show_as_picture(ReaderProxy& proxy, Call& call) {
  proxy.show_as_picture(call.get<Handle>("representation"));
  proxy.place_region_box(call.get<Handle>("box"));
  return {};
}

/// The reply keeps the secrets known, as share_secrets() describes.
Json split_secrets(Call& call) {
  const auto location = call.get<std::string>("location");
  const auto& url = call.make<std::shared_ptr<const std::string>>(share_secrets(location));
  return {{"bare", detail::shown_location(location)}, {"with_secrets", url ? *url : ""}};
}

}  // namespace

Calls proxy_calls() {
  return {{"new_proxy", new_proxy},
          {"before_update", on_proxy<before_update>},
          {"after_update", on_proxy<after_update>},
          {"refine", on_proxy<refine>},
          {"take_turn", on_proxy<take_turn>},
          {"proxy_status", on_proxy<proxy_status>},
          {"whole_mesh", on_proxy<whole_mesh>},
          {"meshes_to_open", on_proxy<meshes_to_open>},
          {"show_as_picture", on_proxy<show_as_picture>},
          {"split_secrets", split_secrets}};
}

}  // namespace wavepatch::python
