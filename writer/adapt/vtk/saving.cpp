#include "wavepatch/adapt/saving.hpp"

#include <cmath>

namespace wavepatch::adapt {
namespace {

using namespace detail;

void require_named_fields(const StepBuilder& builder, const StepRequest& request) {
  const std::set<ArrayShape> all = builder.arrays();
  if (all.empty() || builder.has_empty_set()) return;
  for (const std::string& name : request.named_fields()) {
    if (std::none_of(all.begin(), all.end(), [&](const auto& one) { return one.name == name; })) {
      fail(ErrorKind::not_found, "the input has no array ", quote(name),
           "; its arrays: ", list_names(all));
    }
  }
}

}  // namespace

StepRequest SaveProperties::request() const {
  StepRequest made{.fields = fields};
  WriteSettings& settings = made.settings;
  if (append && overwrite) reject("turn on Append or Overwrite, not both");
  if (append) settings.write.mode = Mode::append;
  if (overwrite) settings.write.mode = Mode::overwrite;
  settings.allow_gaps = allow_gaps;
  for (const auto& [name, text] : options) settings.set(name, text);
  for (const auto& [field, own] : field_options) {
    for (const auto& [name, text] : own) settings.set_for_field(field, name, text);
  }
  return made;
}

std::string option_text(double value) {
  // Options that count things take no exponent.
  const bool whole = std::abs(value) < 0x1p63 && value == std::trunc(value);
  return whole ? concat(static_cast<std::int64_t>(value)) : concat(value);
}

OutputStep build_step(const Ranks& ranks, StepBuilder& builder, const Collect& collect,
                      const StepRequest& request, std::optional<std::int64_t> last_written) {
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

}  // namespace wavepatch::adapt
