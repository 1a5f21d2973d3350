#include "benchmarks/experiments/setting.hpp"

#include "wavepatch/options.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/option_names.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

Figures describe_runs(const Ranks& ranks, const RunOptions& run_options) {
  const fs::path directory = fs::absolute(fs::path(run_options.directory) / ".").lexically_normal();
  return {{"ranks", ranks.size()},
          {"runs", run_options.runs},
          {"directory", directory.parent_path().string()}};
}

Figures describe_writer(const WriteOptions& options,
                        std::initializer_list<std::string_view> left_out) {
  Figures figures{{"patch", options.patch},
                  {"requested_files", options.files},
                  {"order", name_of(options.order)},
                  {"layout", name_of(options.layout)},
                  {"distribution", name_of(options.distribution)},
                  {"aggregation", name_of(options.aggregation)},
                  {"buffer_bytes", options.buffer_bytes},
                  {"threads", options.threads},
                  {"sync", options.sync ? "on" : "off"}};
  std::erase_if(figures, [&](const Figure& figure) {
    return std::ranges::find(left_out, figure.name) != left_out.end();
  });
  return figures;
}

Figure describe_dataset(std::string path) {
  const std::size_t scheme = path.find(":/");
  if (scheme != std::string::npos && lower_case(path).starts_with("http")) {
    const std::size_t host = std::min(path.find_first_not_of(":/", scheme), path.size());
    const std::size_t login = path.rfind('@', path.find('/', host));
    if (login != std::string::npos && login >= host) path.erase(host, login + 1 - host);
    path.resize(std::min(path.find('?'), path.size()));
  }
  return {"dataset", path};
}

}  // namespace wavepatch::cli::bench
