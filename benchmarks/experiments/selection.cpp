#include "benchmarks/experiments/selection.hpp"

#include "benchmarks/experiments/options.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

Option Selection::option() {
  std::string names;
  for (const std::string_view name : all_) names += concat(names.empty() ? "" : ", ", name);
  return {"--only", "NAME,...", concat("Of ", names, " (default: all)"),
          [this, names](const std::string& text) {
            chosen_ = parse_list(text, [&](std::string_view name) {
              const auto found = std::ranges::find(all_, name);
              if (found == all_.end()) reject(quote(name), " is not one of ", names);
              return *found;
            });
          }};
}

bool Selection::has(std::string_view name) const {
  return std::ranges::find(chosen_, name) != chosen_.end();
}

}  // namespace wavepatch::cli::bench
