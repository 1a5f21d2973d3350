#include "catalyst/implementation/conduit.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <memory>

#include "wavepatch/support/sample.hpp"

namespace wavepatch::in_situ {
namespace {

using namespace detail;

// Conduit's numbers for types.
constexpr std::int64_t kEmpty = 0;
constexpr std::int64_t kList = 2;
constexpr std::int64_t kFirstNumber = 3;
constexpr std::int64_t kText = 13;
constexpr std::array kNumberTypes{Type::int8,    Type::int16,  Type::int32,  Type::int64,
                                  Type::uint8,   Type::uint16, Type::uint32, Type::uint64,
                                  Type::float32, Type::float64};

/// Looking in libcatalyst and what it links passes over a second Conduit that the simulation may
/// have, and works where libcatalyst is not in the global scope, as under Python.
void* find_symbol(const std::string& name) {
  static void* const scope = [] {
    std::string path;
    const auto look = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
      const std::string_view file = library->dlpi_name;
      if (!file.substr(file.rfind('/') + 1).starts_with("libcatalyst.so")) return 0;
      *static_cast<std::string*>(found) = file;
      return 1;
    };
    void* library =
        dl_iterate_phdr(look, &path) != 0 ? dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    return library != nullptr ? library : RTLD_DEFAULT;
  }();
  return dlsym(scope, name.c_str());
}

template <class Signature>
Signature* find(const char* name) {
  void* symbol = find_symbol(concat(conduit_is_external() ? "" : "catalyst_", "conduit_", name));
  if (symbol == nullptr) {
    fail(ErrorKind::not_found, "the process has no function conduit_", name,
         "; link the simulation to a shared libcatalyst");
  }
  return reinterpret_cast<Signature*>(symbol);
}

template <class Signature>
struct Function {
  explicit Function(const char* name) : call(find<Signature>(name)) {}
  Signature* call;
};

struct Functions {
  Function<int(void*, const char*)> has_child{"node_has_child"};
  Function<void*(void*, const char*)> child_by_name{"node_child_by_name"};
  Function<std::int64_t(void*)> child_count{"node_number_of_children"};
  Function<void*(void*, std::int64_t)> child{"node_child"};
  Function<char*(void*)> name{"node_name"};
  Function<char*(void*)> path{"node_path"};
  Function<void*(void*)> datatype{"node_dtype"};
  Function<void*(void*, std::int64_t)> element{"node_element_ptr"};
  Function<void*(void*, const char*)> fetch{"node_fetch"};
  Function<void*(void*)> append{"node_append"};
  Function<void(void*, const char*)> set_text{"node_set_char8_str"};
  Function<std::int64_t(void*)> type_id{"datatype_id"};
  Function<std::int64_t(void*)> count{"datatype_number_of_elements"};
  Function<std::int64_t(void*)> stride{"datatype_stride"};
  Function<int(void*)> has_native_order{"datatype_endianness_matches_machine"};
};

const Functions& conduit() {
  static const Functions functions;
  return functions;
}

std::string take_text(char* allocated) {
  return std::unique_ptr<char, void (*)(void*)>(allocated, std::free).get();
}

/// Nothing in a node says that an address is a GPU's, and reading it would end the simulation.
bool is_readable(const std::byte* address) {
  std::byte copy{};
  const iovec to{&copy, 1};
  const iovec from{const_cast<std::byte*>(address), 1};
  return process_vm_readv(getpid(), &to, 1, &from, 1, 0) == 1 || errno != EFAULT;
}

}  // namespace

/// The prefixed names prove nothing: a libcatalyst on a separate Conduit has them too.
bool conduit_is_external() {
  return find_symbol("conduit_node_fetch") != nullptr;
}

double Leaf::number(std::int64_t index) const {
  return with_type(type, [&](auto zero) {
    return static_cast<double>(load<decltype(zero)>(first + index * stride));
  });
}

Node Node::operator[](const std::string& name) const {
  const bool found = handle_ != nullptr && conduit().has_child.call(handle_, name.c_str()) != 0;
  return Node(found ? conduit().child_by_name.call(handle_, name.c_str()) : nullptr);
}

Node Node::required(const std::string& name) const {
  const Node child = (*this)[name];
  if (!child) refuse("has no ", quote(name));
  return child;
}

std::vector<std::pair<std::string, Node>> Node::children() const {
  std::vector<std::pair<std::string, Node>> all;
  const std::int64_t count = handle_ != nullptr ? conduit().child_count.call(handle_) : 0;
  for (std::int64_t i = 0; i < count; ++i) {
    void* child = conduit().child.call(handle_, i);
    all.emplace_back(is_list() ? "" : take_text(conduit().name.call(child)), child);
  }
  return all;
}

std::int64_t Node::type_id() const {
  return handle_ != nullptr ? conduit().type_id.call(conduit().datatype.call(handle_)) : kEmpty;
}

bool Node::is_list() const {
  return type_id() == kList;
}

bool Node::is_numbers() const {
  return type_id() >= kFirstNumber && type_id() < kText;
}

bool Node::is_text() const {
  return type_id() == kText;
}

std::string Node::text() const {
  const std::int64_t size = is_text() ? conduit().count.call(conduit().datatype.call(handle_)) : 0;
  if (size == 0) return {};
  const auto* first = static_cast<const char*>(conduit().element.call(handle_, 0));
  return {first, std::find(first, first + size, '\0')};
}

Leaf Node::leaf() const {
  if (type_id() == kEmpty) return {};
  if (!is_numbers()) refuse("does not hold numbers");
  void* datatype = conduit().datatype.call(handle_);
  Leaf leaf{kNumberTypes[type_id() - kFirstNumber], conduit().count.call(datatype)};
  if (leaf.count == 0) return leaf;
  if (conduit().has_native_order.call(datatype) == 0) refuse("is not in this machine's byte order");
  leaf.first = static_cast<const std::byte*>(conduit().element.call(handle_, 0));
  leaf.stride = leaf.count > 1 ? conduit().stride.call(datatype) : size_of(leaf.type);
  if (leaf.count > 1 && !is_readable(leaf.first)) {
    refuse("is not in the host's memory; copy it from the device first");
  }
  return leaf;
}

std::optional<double> Node::number() const {
  const Leaf numbers = leaf();
  return numbers.count > 0 ? std::optional(numbers.number(0)) : std::nullopt;
}

std::optional<std::int64_t> Node::integer() const {
  const std::optional<double> value = number();
  if (!value) return std::nullopt;
  if (!(std::abs(*value) <= 0x1p53) || *value != std::trunc(*value)) {
    refuse("is ", *value, ", not a whole number up to 2^53");
  }
  return static_cast<std::int64_t>(*value);
}

void Node::set_text(const char* path, const char* text) const {
  conduit().set_text.call(conduit().fetch.call(handle_, path), text);
}

void Node::append_text(const char* path, const char* text) const {
  conduit().set_text.call(conduit().append.call(conduit().fetch.call(handle_, path)), text);
}

std::string Node::quoted_path() const {
  return quote(handle_ != nullptr ? take_text(conduit().path.call(handle_)) : "");
}

}  // namespace wavepatch::in_situ
