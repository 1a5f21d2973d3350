#include <algorithm>

#include "meshes/variable/kind.hpp"
#include "reader/step/stored_step.hpp"
#include "wavepatch/reader.hpp"
#include "wavepatch/support/slabs.hpp"

namespace wavepatch {

using namespace detail;

Variable Step::variable(std::string_view name) const {
  const std::vector<VariableInfo>& variables = info().variables;
  const auto found = std::ranges::find(variables, name, &VariableInfo::name);
  if (found == variables.end()) {
    fail(ErrorKind::not_found, "step ", info().step, " has no variable ", quote(name),
         "; its variables: ", list_names(variables));
  }
  const std::shared_ptr<const VariableInfo> described(stored_, &*found);
  if (found->meaning == Meaning::text || found->count() == 0) return {described, std::nullopt};
  const MeshRecord& record = *std::ranges::find_if(
      stored_->metadata().meshes,
      [&](const MeshRecord& one) { return one.kind == VariableKind::kName && one.name == name; });
  const StoredField samples = record.shared.empty()
                                  ? StoredField(stored_->own(), record.arrays[0], 0)
                                  : StoredField(stored_->shared(record.shared[0]), 0, 0);
  return {described, samples.to_field()};
}

void Variable::check_type(Type type, bool is_complex) const {
  if (is_complex && info_->meaning != Meaning::complex)
    reject("variable ", quote(info_->name), " is not complex");
  if (type != info_->type)
    reject("variable ", quote(info_->name), " is ", info_->type, ", not ", type);
}

void Variable::read(const std::vector<std::int64_t>& start, const std::vector<std::int64_t>& count,
                    void* out) const {
  const std::vector<std::int64_t>& shape = info_->shape;
  if (info_->meaning == Meaning::text)
    reject("variable ", quote(info_->name), " is text, which its info has");
  if (start.size() != shape.size() || count.size() != shape.size())
    reject("variable ", quote(info_->name), " has ", counted(std::ssize(shape), "dimension"));
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    if (start[axis] >= 0 && count[axis] >= 0 && count[axis] <= shape[axis] - start[axis]) continue;
    reject("variable ", quote(info_->name), " has ", shape[axis], " values along axis ", axis,
           ", and not ", count[axis], " from ", start[axis], " on");
  }
  std::vector<Region> regions;
  auto* next = static_cast<std::byte*>(out);
  for (const Box& box : boxes_of({start, count}, shape)) {
    regions.push_back({box, 0, next});
    next += box.volume() * info_->components * size_of(info_->type);
  }
  if (samples_) samples_->read(regions);
}

}  // namespace wavepatch
