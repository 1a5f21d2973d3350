#include "catalyst/implementation/channels.hpp"

#include "catalyst/implementation/field_data.hpp"
#include "catalyst/implementation/meshes.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

/// By channel: its own, the simulation's, and the one inside its data. The first with a value
/// counts.
using Clocks = std::map<std::string, std::array<Clock, 3>>;

void complete(Clock& clock, const Clock& other) {
  if (!clock.cycle) clock.cycle = other.cycle;
  if (!clock.time) clock.time = other.time;
}

Clock clock_of(Node state) {
  const std::optional<std::int64_t> timestep = state["timestep"].integer();
  return {timestep ? timestep : state["cycle"].integer(), state["time"].number()};
}

/// That of a mesh, or else of its first domains.
Clock clock_inside(Node mesh) {
  Clock clock = clock_of(mesh["state"]);
  if (mesh["coordsets"]) return clock;
  for (const auto& [name, child] : mesh.children()) {
    if (clock.cycle && clock.time) break;
    if (name != "state") complete(clock, clock_inside(child));
  }
  return clock;
}

Clocks clocks_of(Node catalyst) {
  Clocks clocks;
  for (const auto& [name, channel] : catalyst["channels"].children()) {
    auto& [own, simulation, inside] = clocks[name];
    own = clock_of(channel["state"]);
    simulation = clock_of(catalyst["state"]);
    const bool is_known = (own.cycle || simulation.cycle) && (own.time || simulation.time);
    if (!is_known) inside = clock_inside(channel["data"]);
  }
  return clocks;
}

Bytes packed(const Clocks& clocks) {
  Bytes bytes;
  for (const auto& [name, channel] : clocks) {
    adapt::put_text(bytes, name);
    for (const Clock& clock : channel) {
      adapt::put_text(bytes, clock.cycle ? concat(*clock.cycle) : "");
      adapt::put_text(bytes, clock.time ? concat(*clock.time) : "");
    }
  }
  return bytes;
}

/// The lowest rank that has a value decides. One without data may not know the channel's cycle.
void add(ByteSpan bytes, Clocks& clocks) {
  for (ByteReader in(bytes); !in.done();) {
    for (Clock& clock : clocks[adapt::get_text(in)]) {
      complete(clock, {parse_number<std::int64_t>(adapt::get_text(in)),
                       parse_number<double>(adapt::get_text(in))});
    }
  }
}

}  // namespace

std::vector<Frame> frames_of(Node catalyst, const Recorder& recorder) {
  const Ranks& ranks = recorder.ranks();
  Bytes mine;
  ranks.all_do([&] { mine = packed(clocks_of(catalyst)); });
  Clocks clocks;
  add(ranks.fold(mine,
                 [](ByteSpan lower, ByteSpan higher) {
                   Clocks both;
                   add(lower, both);
                   add(higher, both);
                   return packed(both);
                 }),
      clocks);
  std::vector<Frame> frames;
  for (const auto& [name, given] : clocks) {
    Clock clock;
    for (const Clock& level : given) complete(clock, level);
    const auto collect = [catalyst, channel = catalyst["channels"][name],
                          &request = recorder.settings_of(name).request](adapt::Input& input) {
      collect_field_data(catalyst, {}, input);
      collect_channel(channel, request, input);
    };
    frames.push_back({name, clock, collect, given[1], given[0].cycle || given[0].time});
  }
  return frames;
}

}  // namespace wavepatch::in_situ
