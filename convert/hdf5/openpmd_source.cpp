#include "convert/hdf5/openpmd_source.hpp"

#include "convert/hdf5/openpmd_meshes.hpp"
#include "convert/hdf5/openpmd_particles.hpp"
#include "convert/pipeline/box_source.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// Version 1 of the standard allows no other basePath.
constexpr const char* kIterations = "data";

std::optional<std::int64_t> iteration_named(const Hdf5File& file, const std::string& name) {
  if (name.find_first_not_of("0123456789") != std::string::npos ||
      !file.groups().contains(joined_path(kIterations, name)))
    return std::nullopt;
  return parse_number<std::int64_t>(name);
}

/// With the names of their groups, which may have leading zeros.
std::vector<std::pair<std::int64_t, std::string>> iterations_in(const Hdf5File& file) {
  if (!is_openpmd(file)) reject("it is not an openPMD file, and the first input is one");
  const std::string version = text_named(*file.attributes(""), "openPMD");
  if (!version.starts_with("1."))
    fail(ErrorKind::unsupported, "it follows openPMD ", quote(version), ", and only 1.x is read");
  std::vector<std::pair<std::int64_t, std::string>> iterations;
  for (const std::string& name : file.names_in(kIterations)) {
    if (const std::optional<std::int64_t> number = iteration_named(file, name)) {
      iterations.emplace_back(*number, name);
    } else if (const ArrayEntry* link = file.array(joined_path(kIterations, name));
               link != nullptr && !link->obstacle.empty() && parse_number<std::int64_t>(name)) {
      fail(ErrorKind::unsupported, "iteration ", name, " cannot be stored: ", link->obstacle,
           "; name the files of the iterations");
    }
  }
  if (iterations.empty()) reject("it has no iteration, such as /data/0");
  return iterations;
}

/// Offers what a program has put beside the standard's groups, under its path from `group` on.
void add_further_arrays(const std::string& group, const std::string& prefix,
                        const std::function<bool(const std::string&)>& is_standard,
                        ArrayStep& step) {
  const Hdf5File& file = step.file();
  for (const std::string& name : file.names_in(group)) {
    const std::string path = joined_path(group, name);
    if (const ArrayEntry* array = file.array(path)) {
      step.add_array(*array, joined_path(prefix, name));
    } else if (!is_standard(path)) {
      step.add_group(joined_path(prefix, name), *file.attributes(path));
      add_further_arrays(path, joined_path(prefix, name), is_standard, step);
    }
  }
}

StepContent describe_iteration(const Hdf5FilePtr& file, const std::string& name,
                               const Request& request) {
  const std::string path = joined_path(kIterations, name);
  const Attributes& root = *file->attributes("");
  const std::string meshes = bare_path(text_named(root, "meshesPath", "meshes"));
  const std::string species = bare_path(text_named(root, "particlesPath", "particles"));
  Attributes own = *file->attributes(path);
  const double time_unit = number_named(own, "timeUnitSI", 1);
  const double time = number_named(own, "time", parse_number<double>(name).value_or(0)) * time_unit;
  if (own.contains("dt")) own["dt"] = number_named(own, "dt", 0) * time_unit;
  own.erase("time");
  own.erase("timeUnitSI");

  ArrayStep step(file, request);
  step.add_group("", root);
  step.add_group("", own);
  add_openpmd_meshes(joined_path(path, meshes), time_unit, step);
  const OpenPmdSpecies particles(joined_path(path, species), time_unit, step);
  const auto is_standard = [&](const std::string& group) {
    const std::size_t slash = group.rfind('/');
    return group == joined_path(path, meshes) || group == joined_path(path, species) ||
           (group.substr(0, slash) == kIterations && slash != std::string::npos &&
            iteration_named(*file, group.substr(slash + 1)));
  };
  add_further_arrays(path, "", is_standard, step);
  add_further_arrays("", "", is_standard, step);
  StepContent content = step.finish();
  particles.add_sets(step, content);
  for (const std::string& group : {meshes, species}) {
    const Attributes* attributes = file->attributes(joined_path(path, group));
    for (const auto& [key, value] : attributes != nullptr ? *attributes : Attributes())
      content.info.attributes[joined_path(group, key)] = value;
  }
  content.info.time = time;
  return content;
}

class OpenPmdSource final : public BoxSource {
 public:
  explicit OpenPmdSource(const Job& job) : BoxSource(job), inputs_(job.request.inputs()) {
    const Request& request = job.request;
    if (request.as_given) reject("--as-given is not for openPMD files, which number their steps");
    // One rank lists the files, of which a series may have thousands.
    Bytes listed;
    job.ranks.first_does([&] {
      for (std::size_t input = 0; input < inputs_.size(); ++input) {
        const Hdf5FilePtr file = opened(input);
        for (const auto& iteration : file->reading([&] { return iterations_in(*file); })) {
          put(listed, input);
          put(listed, iteration.first);
          put(listed, iteration.second.size());
        }
      }
    });
    job.ranks.broadcast(listed);
    std::vector<std::int64_t> present;
    for (ByteReader in(listed); !in.done();) {
      const auto input = in.get<std::size_t>();
      std::string name = concat(present.emplace_back(in.get<std::int64_t>()));
      name.insert(0, in.get<std::size_t>() - name.size(), '0');
      const auto [entry, is_new] = iterations_.emplace(present.back(), Iteration{input, name});
      if (is_new) continue;
      reject(quote(inputs_[entry->second.input]), " and ", quote(inputs_[input]),
             " both have iteration ", entry->first, "; leave one out");
    }
    std::ranges::sort(present);
    // As for any input with one step, --step then gives it another number.
    if (request.step && present.size() == 1) iterations_[*request.step] = iterations_[present[0]];
    if (request.step && !iterations_.contains(*request.step)) {
      fail(ErrorKind::not_found, "there is no iteration ", *request.step, "; the ", present.size(),
           " iterations are from ", present[0], " to ", present.back());
    }
    choose_steps(job, [&] { return steps_within(present, request); });
  }

 protected:
  [[nodiscard]] StepContent describe(std::size_t index) const override {
    const Iteration& iteration = iterations_.at(steps()[index]);
    const Hdf5FilePtr file = opened(iteration.input);
    StepContent content = in_context(
        [&] {
          return concat("cannot read iteration ", iteration.name, " of ", quote(file->path()));
        },
        [&] { return describe_iteration(file, iteration.name, job().request); });
    content.info.step = steps()[index];
    if (index > 0 && iterations_.at(steps()[index - 1]).input == iteration.input) content.files = 0;
    return content;
  }

 private:
  struct Iteration {
    std::size_t input = 0;
    std::string name;
  };

  Hdf5FilePtr opened(std::size_t input) const {
    if (!latest_ || latest_->path() != inputs_[input])
      latest_ = std::make_shared<const Hdf5File>(inputs_[input]);
    return latest_;
  }

  std::vector<std::string> inputs_;
  std::map<std::int64_t, Iteration> iterations_;
  mutable Hdf5FilePtr latest_;
};

}  // namespace

bool is_openpmd(const Hdf5File& file) {
  return file.attributes("")->contains("openPMD");
}

std::unique_ptr<InputSource> open_openpmd(const Job& job) {
  return std::make_unique<OpenPmdSource>(job);
}

}  // namespace wavepatch::convert
