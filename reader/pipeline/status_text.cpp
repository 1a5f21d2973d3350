#include "reader/pipeline/status_text.hpp"

#include <cmath>

#include "wavepatch/support/text.hpp"

namespace wavepatch::vtkio {
namespace {

using namespace detail;
using Json = nlohmann::json;

bool is_loaded(const Json& status) {
  return status.contains("sharp");
}

bool is_of_particles(const Json& status) {
  return status.contains("particles");
}

bool is_of_amr(const Json& status) {
  return status.contains("finest_refinement");
}

bool is_of_cells(const Json& status) {
  return status.contains("chunks");
}

std::string describe_chunks(const Json& status) {
  return concat(status.value("only_surface", false) ? "the surface of " : "",
                status["full_chunks"].dump(), " of ", status["chunks"].dump(), " chunks in full");
}

/// The last of which anything is loaded, or -1 if only levels of refinement 0 are.
int last_refinement(const Json& status) {
  if (status.contains("refinement")) return status["refinement"];
  const std::vector<double> loaded = status["fraction_by_refinement"];
  return static_cast<int>(std::ranges::find(loaded, 0) - loaded.begin()) - 1;
}

std::string describe_last_refinement(const Json& status) {
  const int last = last_refinement(status);
  return last < 0 ? concat("level ", status["coarsest_level"].dump(), " of refinement 0")
                  : concat("up to refinement ", last, " of ", status["finest_refinement"].dump());
}

std::string describe_refinements(const Json& status) {
  if (status.contains("refinement")) return describe_last_refinement(status);
  const std::vector<double> loaded = status["fraction_by_refinement"];
  std::string lines = loaded[0] < 1 && status["coarsest_level"] > 0
                          ? concat("level ", status["coarsest_level"].dump(), " of refinement 0")
                          : "";
  for (int r = 0; r <= last_refinement(status); ++r) {
    lines += concat(lines.empty() ? "" : "\n",
                    loaded[r] == 1 ? "all" : significant(std::min(100 * loaded[r], 99.0), 2) + '%',
                    " of refinement ", r);
  }
  return lines;
}

std::vector<int> levels_in_use(const Json& status) {
  if (status.contains("level")) return {status["level"].get<int>()};
  std::vector<int> levels;
  const Json counts = status.value("patches_by_level", Json::array());
  for (int level = 0; level < std::ssize(counts); ++level) {
    if (counts[level] > 0) levels.push_back(level);
  }
  return levels;
}

/// False if any particle or part of the grid is left out, or below full resolution.
bool is_full_resolution(const Json& status) {
  if (is_of_particles(status)) return status["particles_shown"] == status["particles"];
  if (is_of_cells(status))
    return status["full_chunks"] == status["chunks"] && !status.value("only_surface", false);
  if (status.contains("refinement")) return status["refinement"] == status["finest_refinement"];
  if (is_of_amr(status)) {
    return std::ranges::all_of(status["fraction_by_refinement"],
                               [](const Json& loaded) { return loaded == 1; });
  }
  if (status.contains("level")) return status["level"] == 0;
  return status["patches_by_level"].at(0) == status["patches"];
}

std::string describe_resolution(const Json& status) {
  if (!is_loaded(status)) {
    return status.contains("fields") && status["picture"] == true ? "No picture is shown"
                                                                  : "Nothing is loaded";
  }
  if (is_full_resolution(status))
    return is_of_particles(status) ? "All particles" : "Full resolution";
  const bool is_sharp = status["sharp"];
  if (status["progressive"] == true && is_sharp) return "As sharp as the screen";
  if (is_of_particles(status)) {
    const double fraction = status["fraction"];
    return fraction == 1
               ? "All particles, of one part only"
               : concat("A sample: ", significant(100 * fraction, 3), "% of the particles");
  }
  if (is_of_cells(status)) return "Coarser than the screen: " + describe_chunks(status);
  if (is_of_amr(status))
    return concat(is_sharp ? "Fixed: " : "Coarser than the screen: ",
                  describe_last_refinement(status));
  const std::vector<int> levels = levels_in_use(status);
  if (levels.empty()) return "Nothing is loaded";
  return concat(is_sharp ? "Fixed at " : "Coarser than the screen: ",
                levels.size() == 1 ? concat("level ", levels[0])
                                   : concat("levels ", levels[0], " to ", levels.back()));
}

std::string describe_activity(const Json& status) {
  if (!is_loaded(status)) return "";
  if (status["progressive"] == false)
    return is_of_particles(status) ? "Fixed fraction"
           : is_of_cells(status)   ? "Loaded whole"
           : is_of_amr(status)     ? "Fixed refinement"
                                   : "Fixed level";
  if (status["failed"] == true) return "Stopped by an error";
  if (status["picture"] == false) return "Loaded whole";
  if (status["done"] == false) {
    return concat("Refining: ", static_cast<int>(100 * status["fraction_done"].get<double>()), '%');
  }
  if (status["limited_by_budget"] == true) return "Memory budget reached";
  return status["sharp"] == true ? "As sharp as the view needs"
                                 : "Refined within the chosen limits";
}

/// Such as "200,000".
std::string in_thousands(std::int64_t count) {
  std::string text = concat(count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return text;
}

std::string describe_levels(const Json& status) {
  if (is_of_amr(status)) return is_loaded(status) ? describe_refinements(status) : "";
  if (is_of_cells(status)) return is_loaded(status) ? describe_chunks(status) : "";
  if (status.contains("fraction")) {
    return concat(in_thousands(status["particles_shown"]), " of ",
                  in_thousands(status["particles"]));
  }
  if (status.contains("level")) return concat("level ", status["level"].dump(), " everywhere");
  std::string lines;
  for (const int level : levels_in_use(status)) {
    lines += concat(lines.empty() ? "" : "\n", "level ", level, " in ",
                    status["patches_by_level"][level].dump(), " of ", status["patches"].dump(),
                    " patches");
  }
  return lines;
}

std::string describe_tolerance(double largest, double pointwise) {
  if (largest == 0) return "exact";
  return pointwise > 0 ? concat("within ", significant(100 * pointwise, 4), "% of each value")
                       : concat("within ", significant(largest, 4));
}

std::string describe_tolerances(const Json& status) {
  std::string lines;
  Json last;
  for (const Json& field : status.value("fields", Json::array())) {
    if (std::exchange(last, field["name"]) == field["name"]) continue;
    lines += concat(lines.empty() ? "" : "\n", field["name"].get<std::string>(), ": ",
                    describe_tolerance(field["tolerance"], field["pointwise_tolerance"]));
  }
  return lines;
}

}  // namespace

Json status_in_words(const Json& status) {
  return {{"resolution", describe_resolution(status)},
          {"activity", describe_activity(status)},
          {"levels", describe_levels(status)},
          {"tolerances", describe_tolerances(status)}};
}

}  // namespace wavepatch::vtkio
