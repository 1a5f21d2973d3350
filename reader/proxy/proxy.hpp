#pragma once

#include <algorithm>

#include "wavepatch/proxy/client.hpp"

namespace wavepatch::pv {

/// One of ParaView's proxies, or none, which has no properties.
class Proxy {
 public:
  using Kind = ProxyFacts::Kind;

  Proxy(Client& client, Handle handle)
      : client_(&client),
        handle_(handle),
        facts_(handle != 0 ? client.facts_of(handle) : ProxyFacts()) {}

  explicit operator bool() const { return handle_ != 0; }
  friend bool operator==(const Proxy& a, const Proxy& b) { return a.handle_ == b.handle_; }

  [[nodiscard]] Client& client() const { return *client_; }
  [[nodiscard]] Handle handle() const { return handle_; }
  [[nodiscard]] const std::string& name() const { return facts_.name; }
  [[nodiscard]] bool is(Kind kind) const { return facts_.kind == kind; }
  [[nodiscard]] std::uint32_t id() const { return facts_.id; }
  [[nodiscard]] Proxy parent() const { return {*client_, facts_.parent}; }
  /// Of a source.
  [[nodiscard]] Proxy selection() const { return {*client_, client_->selection_of(handle_)}; }

  [[nodiscard]] std::vector<double> numbers(const char* property) const {
    return *this ? client_->numbers_of(handle_, property) : std::vector<double>();
  }
  /// The first, or 0.
  [[nodiscard]] double number(const char* property) const {
    const std::vector<double> all = numbers(property);
    return all.empty() ? 0 : all[0];
  }
  [[nodiscard]] bool is_on(const char* property) const { return number(property) != 0; }
  [[nodiscard]] view::Vector vector(const char* property, view::Vector otherwise = {}) const {
    const std::vector<double> all = numbers(property);
    if (all.size() == otherwise.size()) std::ranges::copy(all, otherwise.begin());
    return otherwise;
  }
  void set(const char* property, const std::vector<double>& values) const {
    client_->set_numbers(handle_, property, values);
  }

  [[nodiscard]] std::vector<std::string> texts(const char* property) const {
    return *this ? client_->texts_of(handle_, property) : std::vector<std::string>();
  }
  /// The last, which is where a choice of an array has its name.
  [[nodiscard]] std::string text(const char* property) const {
    const std::vector<std::string> all = texts(property);
    return all.empty() ? "" : all.back();
  }

  [[nodiscard]] std::vector<Proxy> proxies(const char* property) const {
    std::vector<Proxy> all;
    if (!*this) return all;
    for (const Handle one : client_->proxies_of(handle_, property)) all.emplace_back(*client_, one);
    return all;
  }
  [[nodiscard]] Proxy proxy(const char* property) const {
    const std::vector<Proxy> all = proxies(property);
    return all.empty() ? Proxy(*client_, 0) : all[0];
  }

 private:
  Client* client_;
  Handle handle_;
  ProxyFacts facts_;
};

}  // namespace wavepatch::pv
