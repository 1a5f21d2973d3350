#pragma once

#include "wavepatch/adapt/request.hpp"
#include "wavepatch/support/bytes.hpp"

namespace wavepatch::in_situ {

struct ChannelSettings {
  std::string dataset;
  /// Steps whose number this divides are written; 0 is none.
  std::int64_t every = 1;
  bool async = false;
  /// A failed step is the simulation's failure too, and so is a part that cannot be stored.
  bool strict = true;
  WriteOptions write{.mode = Mode::append, .repeat = Repeat::rewind};
  adapt::StepRequest request{};
};

/// Settings as users give them: texts, under keys of the form [channel C] [field F] NAME.
class Settings {
 public:
  using Key = std::vector<std::string>;

  /// A list may be given with commas.
  void set(Key key, const std::string& text);
  void set_list(Key key, std::vector<std::string> texts);
  /// Removes a value and returns it; empty if there is none.
  std::vector<std::string> take(const Key& key);
  /// Any tolerance of `higher` replaces all three.
  void override_with(const Settings& higher);

  /// Throws for any name or value that is wrong.
  void check() const;
  [[nodiscard]] ChannelSettings of_channel(const std::string& channel) const;
  /// Those that have settings of their own.
  [[nodiscard]] std::set<std::string> channels() const;

  [[nodiscard]] detail::Bytes packed() const;
  static Settings unpacked(detail::ByteSpan bytes);

  friend bool operator==(const Settings&, const Settings&) = default;

 private:
  std::map<Key, std::vector<std::string>> values_;
};

}  // namespace wavepatch::in_situ
