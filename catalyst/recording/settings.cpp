#include "catalyst/recording/settings.hpp"

#include <filesystem>

#include "wavepatch/adapt/piece_shape.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;
using Texts = std::vector<std::string>;

// Each channel is checked with all settings, so these bound the time as well as the memory.
constexpr std::size_t kMostSettings = 4096;
constexpr std::size_t kMostChannels = 256;
/// Room for the names of a channel and a field.
constexpr std::size_t kLongestKey = 2 * kLongestName + 256;

constexpr const char* kOwnNames =
    "'output', 'every', 'fields', 'field', 'channel', 'async', 'strict', 'allow-gaps'";

std::string joined(std::span<const std::string> parts, const char* separator) {
  std::string text;
  for (std::size_t i = 0; i < parts.size(); ++i) text += concat(i > 0 ? separator : "", parts[i]);
  return text;
}

bool is_on(const std::string& name, const std::string& text) {
  if (text == "on" || text == "true" || text == "1") return true;
  if (text == "off" || text == "false" || text == "0") return false;
  reject(name, ": ", quote(text), " is neither on nor off");
}

/// A channel's name is any text, and must not lead out of the folder or into another's dataset.
std::string dataset_of(const std::string& output, const std::string& channel) {
  std::string_view given = output;
  while (given.ends_with('/')) given.remove_suffix(1);
  if (given.ends_with(".wvp")) return std::string(given);
  std::string name;
  for (const char letter : channel) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < ' ' || letter == '/' || letter == '%' || (letter == '.' && name.empty())) {
      name += concat('%', "0123456789ABCDEF"[code / 16], "0123456789ABCDEF"[code % 16]);
    } else {
      name += letter;
    }
  }
  return std::filesystem::path(output) / (name + ".wvp");
}

/// False for a name that is not one of the in situ paths' own.
bool set_own(const std::string& name, const Texts& values, const std::string& channel,
             ChannelSettings& settings) {
  const std::string text = joined(values, ",");
  if (name == "output") {
    settings.dataset = dataset_of(text, channel);
  } else if (name == "every") {
    settings.every = parse_number<std::int64_t>(text).value_or(-1);
    if (settings.every < 0) reject("every: ", quote(text), " is not a whole number, 0 or more");
  } else if (name == "fields") {
    settings.request.fields = values;
  } else if (name == "async") {
    settings.async = is_on(name, text);
  } else if (name == "strict") {
    settings.strict = is_on(name, text);
  } else if (name == "allow-gaps") {
    settings.request.settings.allow_gaps = is_on(name, text);
  } else if (name == "field" || name == "channel") {
    reject(quote(name), " holds settings by name, such as ", name, "/NAME/tolerance");
  } else {
    return false;
  }
  return true;
}

bool is_of_channel(const Settings::Key& key) {
  return key.size() > 2 && key[0] == "channel";
}

}  // namespace

void Settings::set(Key key, const std::string& text) {
  if (key.back() != "fields") return set_list(std::move(key), {text});
  Texts names;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    const std::string_view name = trimmed(std::string_view(text).substr(start, end - start));
    if (!name.empty()) names.emplace_back(name);
    start = end + 1;
  }
  set_list(std::move(key), std::move(names));
}

void Settings::set_list(Key key, Texts texts) {
  std::replace(key.back().begin(), key.back().end(), '_', '-');
  if (const std::size_t size = joined(key, "/").size(); size > kLongestKey) {
    reject("the path of a setting has ", size, " bytes; the limit is ", kLongestKey);
  }
  if (values_.size() >= kMostSettings && !values_.contains(key)) {
    reject("there are more settings than the limit of ", kMostSettings);
  }
  values_[key] = std::move(texts);
}

Texts Settings::take(const Key& key) {
  auto entry = values_.extract(key);
  return entry ? std::move(entry.mapped()) : Texts{};
}

void Settings::override_with(const Settings& higher) {
  for (const auto& entry : higher.values_) {
    for (const NamedOption& option : NamedOption::all()) {
      if (!WriteSettings::overrides(entry.first.back(), option.name)) continue;
      Key lower = entry.first;
      lower.back() = option.name;
      values_.erase(lower);
    }
  }
  for (const auto& [key, texts] : higher.values_) values_[key] = texts;
}

void Settings::check() const {
  if (channels().size() > kMostChannels) {
    reject("there are more channels than the limit of ", kMostChannels);
  }
  static_cast<void>(of_channel({}));
  for (const std::string& channel : channels()) {
    in_context([&] { return concat("channel ", quote(channel)); },
               [&] { static_cast<void>(of_channel(channel)); });
  }
}

ChannelSettings Settings::of_channel(const std::string& channel) const {
  Settings all;
  Settings own;
  for (const auto& [key, texts] : values_) {
    if (!is_of_channel(key)) {
      all.values_[key] = texts;
    } else if (key[1] == channel) {
      own.values_[Key(key.begin() + 2, key.end())] = texts;
    }
  }
  all.override_with(own);

  ChannelSettings settings{dataset_of({}, channel)};
  WriteSettings& named = settings.request.settings;
  named.write = settings.write;
  for (const auto& [key, texts] : all.values_) {
    if (key.size() > 2 && key[0] == "field") {
      // Conduit makes nested nodes of a name with a slash.
      named.set_for_field(joined(std::span(key).subspan(1, key.size() - 2), "/"), key.back(),
                          joined(texts, ","));
    } else if (key.size() > 1 || !set_own(key[0], texts, channel, settings)) {
      named.set(joined(key, "/"), joined(texts, ","), kOwnNames);
    }
  }
  settings.write = named.write;
  return settings;
}

std::set<std::string> Settings::channels() const {
  std::set<std::string> names;
  for (const auto& entry : values_) {
    if (is_of_channel(entry.first)) names.insert(entry.first[1]);
  }
  return names;
}

Bytes Settings::packed() const {
  Bytes bytes;
  for (const auto& [key, texts] : values_) {
    for (const Texts* list : {&key, &texts}) {
      put(bytes, list->size());
      for (const std::string& text : *list) adapt::put_text(bytes, text);
    }
  }
  return bytes;
}

Settings Settings::unpacked(ByteSpan bytes) {
  Settings settings;
  for (ByteReader in(bytes); !in.done();) {
    std::array<Texts, 2> lists;
    for (Texts& list : lists) {
      list.resize(in.get<std::size_t>());
      for (std::string& text : list) text = adapt::get_text(in);
    }
    settings.values_[lists[0]] = lists[1];
  }
  return settings;
}

}  // namespace wavepatch::in_situ
