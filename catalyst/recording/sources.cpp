#include "catalyst/recording/sources.hpp"

#include <unistd.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "wavepatch/support/file.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using Json = nlohmann::json;

constexpr std::string_view kPrefix = "WAVEPATCH_CATALYST_";
constexpr std::uint64_t kMostFileBytes = 1 << 20;
constexpr int kMostDepth = 16;
constexpr int kMostValues = 1 << 14;

/// Allows comments. Of a key that is given twice, JSON would keep the last without a word.
Json parse(std::string_view text) {
  std::vector<std::set<std::string>> keys;
  int values = 0;
  const auto watch = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > kMostDepth) reject("it is nested more than ", kMostDepth, " deep");
    const bool is_value = event == Json::parse_event_t::value ||
                          event == Json::parse_event_t::object_start ||
                          event == Json::parse_event_t::array_start;
    if (is_value && ++values > kMostValues)
      reject("it passes the limit of ", kMostValues, " values");
    if (event == Json::parse_event_t::object_start) keys.emplace_back();
    if (event == Json::parse_event_t::object_end) keys.pop_back();
    if (event == Json::parse_event_t::key && !keys.back().insert(parsed).second) {
      reject("the key ", quote(parsed.get<std::string>()), " is given twice");
    }
    return true;
  };
  try {
    return Json::parse(text, watch, true, true);
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    reject("it is not JSON in UTF-8: ", what.substr(what.find("] ") + 2));
  }
}

std::string text_of_value(const Json& value, const Settings::Key& key) {
  if (value.is_string()) return value;
  // Options that count things take neither a point nor an exponent.
  if (value.is_number_float() && std::abs(value.get<double>()) < 0x1p53 &&
      value == value.get<std::int64_t>()) {
    return concat(value.get<std::int64_t>());
  }
  if (value.is_number() || value.is_boolean()) return value.dump();
  reject(quote(key.back()), " is not text, a number, true or false");
}

void add_json(const Json& json, const Settings::Key& key, Settings& settings) {
  if (json.is_object()) {
    for (const auto& member : json.items()) {
      check_name(member.key(), "a setting");
      Settings::Key longer = key;
      longer.push_back(member.key());
      add_json(member.value(), longer, settings);
    }
  } else if (key.empty()) {
    reject(R"(it must hold one object, such as {"tolerance": 1e-3})");
  } else if (json.is_array()) {
    std::vector<std::string> texts;
    for (const Json& item : json) texts.push_back(text_of_value(item, key));
    settings.set_list(key, texts);
  } else {
    settings.set(key, text_of_value(json, key));
  }
}

Settings of_file(const std::string& path) {
  return in_context([&] { return concat("the settings in ", quote(path)); },
                    [&] {
                      Settings settings;
                      add_json(parse(text_of(read_file(path, kMostFileBytes))), {}, settings);
                      settings.check();
                      return settings;
                    });
}

Settings of_environment() {
  Settings settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::size_t equals = variable.find('=');
    if (!variable.starts_with(kPrefix) || equals + 1 == variable.size()) continue;
    std::string name(variable.substr(kPrefix.size(), equals - kPrefix.size()));
    // Not std::tolower, which follows the simulation's locale.
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const std::string value(variable.substr(equals + 1));
    in_context([&] { return variable.substr(0, equals); },
               [&] {
                 if (name == "field" || name == "channel") {
                   add_json(parse(value), {name}, settings);
                 } else {
                   settings.set({name}, value);
                 }
                 Settings so_far = settings;
                 so_far.take({"config"});
                 so_far.check();
               });
  }
  return settings;
}

}  // namespace

Settings gather_settings(const Ranks& ranks, const std::function<Settings()>& given) {
  Bytes bytes;
  ranks.first_does([&] {
    Settings settings = given();
    Settings environment = of_environment();
    const std::array files{settings.take({"config"}), environment.take({"config"})};
    in_context([] { return "the simulation's settings"; }, [&] { settings.check(); });
    for (const auto& paths : files) {
      for (const std::string& path : paths) settings.override_with(of_file(path));
    }
    settings.override_with(environment);
    bytes = settings.packed();
  });
  ranks.broadcast(bytes);
  return Settings::unpacked(bytes);
}

}  // namespace wavepatch::in_situ
