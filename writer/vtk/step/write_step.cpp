#include "writer/vtk/step/write_step.hpp"

#include "writer/vtk/step/pieces.hpp"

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

WrittenStep write_step(const Ranks& ranks, Writer& writer, vtkDataObject* data,
                       const StepRequest& request) {
  adapt::StepBuilder builder;
  const auto collect = [&](adapt::Input& input) { collect_pieces(data, input); };
  const OutputStep step = build_step(ranks, builder, collect, request, writer.last_step());
  return {writer.write(step), builder.warnings()};
}

Writer open_writer(const Ranks& ranks, const std::string& path, const WriteOptions& options) {
  return ranks.size() > 1 ? Writer(ranks.communicator(), path, options) : Writer(path, options);
}

}  // namespace wavepatch::vtkio
