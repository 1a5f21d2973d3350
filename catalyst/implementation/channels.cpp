#include "catalyst/implementation/channels.hpp"

#include "catalyst/implementation/meshes.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

struct Clock {
  std::optional<std::int64_t> cycle;
  std::optional<double> time;
  /// The cycle is the channel's, which may stand still while the simulation's goes on.
  bool is_own = false;

  /// Takes from `state` what it does not have yet.
  void complete(Node state) {
    if (!cycle) cycle = state["timestep"].integer();
    if (!cycle) cycle = state["cycle"].integer();
    if (!time) time = state["time"].number();
  }
};
using Clocks = std::map<std::string, Clock>;

Bytes packed(const Clocks& clocks) {
  Bytes bytes;
  for (const auto& [name, clock] : clocks) {
    adapt::put_text(bytes, name);
    adapt::put_text(bytes, clock.cycle ? concat(*clock.cycle) : "");
    adapt::put_text(bytes, clock.time ? concat(*clock.time) : "");
    put(bytes, clock.is_own);
  }
  return bytes;
}

/// The lowest rank that has a value decides. One without data may not know the channel's cycle.
void add(ByteSpan bytes, Clocks& clocks) {
  for (ByteReader in(bytes); !in.done();) {
    Clock& clock = clocks[adapt::get_text(in)];
    const Clock theirs{parse_number<std::int64_t>(adapt::get_text(in)),
                       parse_number<double>(adapt::get_text(in)), in.get<bool>()};
    if (theirs.is_own && !clock.is_own) clock = theirs;
    if (!clock.cycle) clock.cycle = theirs.cycle;
    if (!clock.time) clock.time = theirs.time;
  }
}

Clocks clocks_of(Node catalyst) {
  Clocks clocks;
  for (const auto& [name, channel] : catalyst["channels"].children()) {
    Clock& clock = clocks[name];
    clock.complete(channel["state"]);
    clock.is_own = clock.cycle.has_value();
    clock.complete(catalyst["state"]);
    clock.complete(channel["data"]["state"]);
  }
  return clocks;
}

}  // namespace

std::vector<Frame> Channels::frames_of(const Ranks& ranks, Node catalyst,
                                       const Recorder& recorder) {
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
  for (const auto& [name, clock] : clocks) {
    if (clock.is_own && clock.cycle) {
      const auto [last, is_first] = last_cycles_.emplace(name, *clock.cycle);
      if (std::exchange(last->second, *clock.cycle) == clock.cycle && !is_first) continue;
    }
    const auto collect = [channel = catalyst["channels"][name],
                          &request = recorder.settings_of(name).request](adapt::Input& input) {
      collect_channel(channel, request, input);
    };
    frames.push_back({name, clock.cycle, clock.time, collect, true});
  }
  return frames;
}

}  // namespace wavepatch::in_situ
