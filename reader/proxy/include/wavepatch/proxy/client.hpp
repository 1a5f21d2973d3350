#pragma once

#include "wavepatch/view.hpp"

// What a reader's proxy asks of ParaView's client.
namespace wavepatch::pv {

/// Names a proxy during one call of a ReaderProxy. 0 is none.
using Handle = std::uintptr_t;

struct ProxyFacts {
  enum class Kind { other, source, writer, representation, view };

  /// In its XML definition, which is not always that in the menus.
  std::string name;
  Kind kind = Kind::other;
  /// Its global id, or 0 while it has no VTK objects.
  std::uint32_t id = 0;
  /// The proxy that it is a part of.
  Handle parent = 0;
};

struct Consumer {
  Handle proxy = 0;
  /// Of its algorithm. It is -1 where none takes the data, as for views, widgets and domains.
  int port = -1;
};

struct RenderView {
  /// In world coordinates, and for the whole of an image that is rendered in tiles.
  view::Camera camera;
  /// A screenshot, a frame of an animation or an extractor's image is being taken.
  bool is_captured = false;
  /// Its geometry is being written to a file, as by Export Scene.
  bool is_exported = false;
};

struct Route {
  Handle consumer = 0;
  int port = 0;
  /// For parse_need().
  std::string need;
};

/// A point or cell that was selected with the mouse.
struct Picked {
  /// Its block's flat index; 0 if the data has no blocks.
  std::int64_t block = 0;
  std::int64_t process = 0;
  std::int64_t id = 0;
};

/// Where that is, and how far from there the exact data may have its own.
struct Located {
  view::Vector position{};
  double distance = 0;
};

class Client {
 public:
  virtual ~Client() = default;

  /// The proxy that asks.
  virtual Handle reader() = 0;
  /// All in the pipeline browser.
  virtual std::vector<Handle> sources() = 0;
  virtual ProxyFacts facts_of(Handle proxy) = 0;
  virtual std::vector<Consumer> consumers_of(Handle proxy) = 0;
  /// True if its input from `producer` takes composite data and nothing else.
  virtual bool takes_only_blocks(Handle consumer, Handle producer) = 0;

  // A property that the proxy lacks has no values.
  virtual std::vector<double> numbers_of(Handle proxy, const std::string& property) = 0;
  virtual std::vector<std::string> texts_of(Handle proxy, const std::string& property) = 0;
  virtual std::vector<Handle> proxies_of(Handle proxy, const std::string& property) = 0;
  virtual void set_numbers(Handle proxy, const std::string& property,
                           const std::vector<double>& values) = 0;
  virtual std::string annotation_of(Handle proxy, const std::string& key) = 0;
  virtual void annotate(Handle proxy, const std::string& key, const std::string& text) = 0;

  /// From then on, the reader's proxy hears of its renders in the course of other updates.
  virtual RenderView watch_view(Handle view) = 0;
  virtual void set_representation_type(Handle representation, const std::string& type) = 0;
  virtual void colour_by(Handle representation, const std::string& field, bool of_cells) = 0;
  virtual void extend_range(Handle transfer_function, double low, double high) = 0;
  /// The diagonal of what the reader has loaded, and the number of its cells.
  virtual std::array<double, 2> loaded_size() = 0;

  /// What is selected in a source's first output, and the filter that extracts that.
  virtual Handle selection_of(Handle source) = 0;
  virtual Handle selection_filter_of(Handle source) = 0;
  /// True if the last selection with the mouse in the view had this id.
  virtual bool was_picked_in(Handle view, std::int64_t id) = 0;
  /// In the input of a representation, on any rank.
  virtual std::optional<Located> locate(Handle representation, const Picked& picked,
                                        bool is_cell) = 0;
  /// Puts a query in the place of a source's selection, or of that `part` of it unless it is -1.
  virtual void select_by_query(Handle source, int part, const std::string& query,
                               bool of_cells) = 0;
  virtual void refuse_selection(Handle source, const std::string& reason) = 0;

  // These go to the reader on the server.
  /// Connects each consumer to the output that meets its need, and lets go of the other outputs.
  /// A consumer that names no time, as a writer, gets the one that the output was last asked for.
  /// So all outputs take that of the reader's own, after that has taken `new_view_time`.
  virtual void send_routes(const std::vector<Route>& routes,
                           std::optional<double> new_view_time) = 0;
  /// The filter makes its outputs anew, of the types that its input then calls for.
  virtual void drop_outputs(Handle filter) = 0;
  virtual void send_scene(const std::string& scene) = 0;
  virtual void refine_for(double seconds) = 0;
  virtual std::string fetch_status() = 0;
  /// It has to run again, as if the reader had changed.
  virtual void mark_dirty(Handle consumer) = 0;
  virtual void update_reader(std::optional<double> time) = 0;
};

}  // namespace wavepatch::pv
