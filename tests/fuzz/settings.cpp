// Catalyst's settings, from a file, the environment or the program. They include all named options.
#include <cstdlib>

#include "catalyst/recording/sources.hpp"
#include "tests/fuzz/targets.hpp"
#include "wavepatch/options.hpp"
#include "wavepatch/support/option_names.hpp"

namespace wavepatch::fuzz {
namespace {

using namespace in_situ;

enum Origin : std::uint8_t { kFile, kEnvironment, kProgram, kOrigins };

void read_settings(const fs::path& path, int origin, const std::string& text) {
  constexpr const char* kVariable = "WAVEPATCH_CATALYST_CHANNEL";
  setenv(kVariable, origin == kEnvironment ? text.c_str() : "", 1);
  Settings given;
  if (origin == kFile) {
    replace_file(path, bytes_of(text));
    given.set({"config"}, path);
  } else if (origin == kProgram) {
    const std::string name = text.substr(0, text.find('='));
    expect(name != "config", "that would name a file of the machine");
    given.set({name}, text.substr(text.find('=') + 1));
  }
  Ranks::with(nullptr, [&](const Ranks& ranks) {
    Settings settings = gather_settings(ranks, [&] { return given; });
    for (const std::string& channel : settings.channels()) {
      settings.set({"channel", channel, "output"}, "folder");
      const fs::path dataset = settings.of_channel(channel).dataset;
      require(dataset.parent_path() == "folder", "a channel's name leads out of the folder");
    }
  });
}

}  // namespace

Target settings_target(const fs::path& folder) {
  Target target;
  const auto add = [&](Origin origin, std::string_view text) {
    target.seeds.push_back(chosen(origin, bytes_of(text)));
  };
  add(kFile, R"({"output": "a.wvp/", "every": 2e0, "fields": ["a", "b"], "async": true, // a
      "tolerance": 1e-3, "field": {"a": {"b": {"relative_tolerance": 0.1, "fill": -1}}},
      "channel": {"../c": {"patch": [8, 8, 4], "allow-gaps": "on", "strict": 0}}})");
  add(kEnvironment, R"({"c": {"fields": "a, b", "field": {"position": {"codec": "zfp"}}}})");
  for (const NamedOption& option : NamedOption::all()) {
    if (option.audience == NamedOption::Audience::libraries) continue;
    // The first of its choices, or else a number that suits nearly any option.
    const bool has_choices = option.placeholder.front() >= 'a';
    std::string value =
        has_choices ? option.placeholder.substr(0, option.placeholder.find('|')) : "1";
    if (option.name == "buffer-bytes") value = "4096";
    if (option.name == "pointwise-tolerance") value = "0.01";
    add(kProgram, concat(option.name, '=', value));
  }
  target.run = [path = folder / "settings.json"](ByteSpan input) {
    const int origin = ByteReader(input).get<std::uint8_t>() % kOrigins;
    read_settings(path, origin, std::string(text_of(input.subspan(1))));
  };
  return target;
}

}  // namespace wavepatch::fuzz
