#pragma once

#include <any>
#include <memory>
#include <string>

#include "bindings/python/library/values.hpp"

namespace wavepatch::python {

/// What a call gives back. Python passes it as `self` to the calls on the object that it holds.
struct Reply {
  std::string text;
  std::any object;

  template <class T>
  [[nodiscard]] T& as() const {
    return *std::any_cast<const std::shared_ptr<T>&>(object);
  }
};

/// A Python function. It returns null if it has raised an exception, which Python keeps.
using Callback = void* (*)(std::int64_t argument);

class Call {
 public:
  Call(Json arguments, const Reply* self, Callback function, Reply& reply)
      : arguments_(std::move(arguments)), self_(self), callback_(function), reply_(reply) {}

  template <class T>
  [[nodiscard]] T& self() const {
    if (self_ == nullptr) detail::reject("the call needs an object");
    return self_->as<T>();
  }

  /// The argument of that name.
  template <class T>
  [[nodiscard]] T get(const char* name) const {
    if (!arguments_.contains(name)) detail::reject("the call needs the argument ", name);
    return detail::in_context([&] { return name; }, [&] { return as<T>(arguments_.at(name)); });
  }

  /// The arguments that queries of particles and of cells have in common.
  template <class Query>
  void get_conditions(Query& query) const {
    using Corner = std::array<double, 3>;
    query.bounds = {get<Corner>("lo"), get<Corner>("hi")};
    query.fields = get<std::vector<std::string>>("fields");
    query.part = get<int>("part");
    query.parts = get<int>("parts");
    for (const auto& [field, component, min, max] :
         get<std::vector<std::tuple<std::string, int, Number, Number>>>("filters")) {
      query.filters.push_back({field, min, max, component});
    }
  }

  /// Makes the object that the reply holds.
  template <class T, class... Arguments>
  T& make(Arguments&&... arguments) {
    return *reply_.object.emplace<std::shared_ptr<T>>(
        std::make_shared<T>(std::forward<Arguments>(arguments)...));
  }

  /// Has the reply hold the values. Returns where they are, and their bytes.
  template <class T>
  Json keep(std::vector<T> values) {
    const auto& kept = make<std::vector<T>>(std::move(values));
    return {address_of(kept.data()), kept.size() * sizeof(T)};
  }

  [[nodiscard]] Callback callback() const { return callback_; }

 private:
  Json arguments_;
  const Reply* self_;
  Callback callback_;
  Reply& reply_;
};

}  // namespace wavepatch::python
