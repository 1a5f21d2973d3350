#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "wavepatch/support/text.hpp"

// Conduit's C interface, found at run time in the process that has loaded this library.
namespace wavepatch::in_situ {

/// True if libcatalyst was built on a separate Conduit instead of the one that it bundles.
bool conduit_is_external();

/// The numbers of a leaf, where the simulation has them.
struct Leaf {
  Type type = Type::float64;
  std::int64_t count = 0;
  const std::byte* first = nullptr;
  std::int64_t stride = 0;

  [[nodiscard]] double number(std::int64_t index) const;
};

/// A conduit_node, or the absence of one. What throws names the node.
class Node {
 public:
  explicit Node(const void* handle) : handle_(const_cast<void*>(handle)) {}
  explicit operator bool() const { return handle_ != nullptr; }

  /// A child by name, if there is one.
  Node operator[](const std::string& name) const;
  [[nodiscard]] Node required(const std::string& name) const;
  /// With their names, which are empty in a list.
  [[nodiscard]] std::vector<std::pair<std::string, Node>> children() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_numbers() const;
  [[nodiscard]] bool is_text() const;

  /// Empty unless it is text.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Leaf leaf() const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] std::optional<std::int64_t> integer() const;

  void set_text(const char* path, const char* text) const;
  void append_text(const char* path, const char* text) const;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const;

 private:
  [[nodiscard]] std::int64_t type_id() const;
  [[nodiscard]] std::string quoted_path() const;

  void* handle_;
};

template <class... Parts>
void Node::refuse(const Parts&... parts) const {
  detail::reject(quoted_path(), ' ', parts...);
}

}  // namespace wavepatch::in_situ
