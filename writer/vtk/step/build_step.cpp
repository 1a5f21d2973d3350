#include "writer/vtk/step/build_step.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;

void require_named_fields(const adapt::StepBuilder& builder, const StepRequest& request) {
  const std::set<adapt::ArrayShape> all = builder.arrays();
  if (all.empty() || builder.has_empty_set()) return;
  for (const std::string& name : request.named_fields()) {
    if (std::none_of(all.begin(), all.end(), [&](const auto& one) { return one.name == name; })) {
      fail(ErrorKind::not_found, "the input has no array ", quote(name),
           "; its arrays: ", list_names(all));
    }
  }
}

}  // namespace

OutputStep build_step(const Ranks& ranks, adapt::StepBuilder& builder,
                      const adapt::Collect& collect, const StepRequest& request,
                      std::optional<std::int64_t> last_written) {
  builder.take(ranks, collect, request);
  OutputStep step;
  ranks.all_do([&] {
    if (!builder.unstorable().empty()) {
      fail(ErrorKind::unsupported, builder.unstorable().begin()->reason,
           "; to leave it out, choose the arrays to keep with Fields in ParaView or --field in "
           "convert");
    }
    require_named_fields(builder, request);
    step = builder.build(request, last_written);
  });
  return step;
}

}  // namespace wavepatch::vtkio
