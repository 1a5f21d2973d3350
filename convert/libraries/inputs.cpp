#include "wavepatch/convert/inputs.hpp"

#include <deque>

#include "convert/formats.hpp"
#include "convert/libraries/module.hpp"
#include "convert/pipeline/input_source.hpp"
#include "convert/pipeline/signal_watch.hpp"
#include "wavepatch/support/path.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

Request request_for_group(const std::vector<std::string>& paths, Request request) {
  request.input = paths.at(0);
  request.further_inputs.assign(paths.begin() + 1, paths.end());
  request.step.reset();
  request.steps.reset();
  // Scratch files go beside the output.
  std::error_code ignored;
  request.output = path_text(fs::temp_directory_path(ignored) / "scratch");
  // A folder of columns has no name for its set.
  const FileFormat* format = input_format(request);
  if (format != nullptr && format->holds_only_particles() &&
      fs::is_directory(request.input, ignored))
    request.particles = request.particles.value_or("particles");
  return request;
}

/// Takes from each request the options that are meant for another input. One that suits none stays,
/// and is refused when its input is opened.
void share_options(std::deque<Request>& requests) {
  const auto takes = [](const Request& request, bool FileFormat::*ability) {
    const FileFormat* format = input_format(request);
    return format == nullptr || format->*ability;
  };
  const auto is_for_others = [&](const Request& own, bool FileFormat::*ability) {
    return !takes(own, ability) &&
           std::ranges::any_of(requests, [&](const Request& one) { return takes(one, ability); });
  };
  for (Request& request : requests) {
    if (names_dataset(request.input) && request.further_inputs.empty()) request.fields.clear();
    if (is_for_others(request, &FileFormat::takes_byte_order)) {
      request.endian.reset();
      request.offset.reset();
    }
    if (!is_for_others(request, &FileFormat::takes_layout)) continue;
    request.dims.clear();
    request.type.reset();
    request.components.reset();
    request.origin.clear();
    request.spacing.clear();
  }
}

}  // namespace

bool names_dataset(const std::string& path) {
  Request request;
  request.input = path;
  const FileFormat* format = input_format(request);
  return format != nullptr && is_dataset(*format);
}

void with_inputs(const std::vector<std::vector<std::string>>& groups, const Request& request,
                 const std::function<void(const std::vector<OpenInput>&)>& use) {
  const SignalWatch signal_watch;
  const Ranks ranks{};
  const Progress progress = [](double /*fraction*/) {};
  std::deque<Request> requests;
  for (const std::vector<std::string>& paths : groups)
    requests.push_back(request_for_group(paths, request));
  share_options(requests);

  std::deque<Job> jobs;
  std::vector<std::unique_ptr<InputSource>> sources;
  std::vector<OpenInput> inputs;
  for (const Request& own : requests) {
    jobs.push_back({ranks, own, all_formats()[0], progress});
    InputSource& source = *sources.emplace_back(open_input(jobs.back()));
    const FileFormat& format = *input_format(own);
    inputs.push_back({&source, own.further_inputs.empty() ? source.dataset() : nullptr,
                      source.steps(), source.attributes(), format.holds_one_field,
                      format.takes_layout && own.origin.empty() && own.spacing.empty()});
  }
  use(inputs);
}

void* plotting_function(const char* symbol) {
  return Module{"plots", "Cairo", "-DWAVEPATCH_PLOTS=ON"}.function(symbol);
}

}  // namespace wavepatch::convert
