#include "benchmarks/experiments/contest.hpp"

#include "benchmarks/experiments/options.hpp"
#include "benchmarks/experiments/setting.hpp"
#include "wavepatch/support/file.hpp"
#include "wavepatch/support/stopwatch.hpp"

namespace wavepatch::cli::bench {

using namespace detail;

ScratchFolder::ScratchFolder(const Ranks& ranks, const fs::path& parent)
    : folder_(ranks, fs::absolute(parent / ".") / "wavepatch-bench-") {}

void ScratchFolder::remove_files(const Ranks& ranks) const {
  std::string names;
  ranks.first_does([&] {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path())) {
      if (!entry.is_directory()) names += entry.path().lexically_relative(path()).string() + '\n';
    }
  });
  ranks.broadcast(names);
  ranks.all_do([&] {
    const std::vector<std::string_view> files = split(names, '\n');
    std::error_code left_to_the_destructor;
    for (std::size_t i = ranks.rank(); i + 1 < files.size(); i += ranks.size()) {
      fs::remove(path() / files[i], left_to_the_destructor);
    }
  });
}

Figures timed(const Ranks& ranks, const std::function<Figures()>& work) {
  ranks.all_do([] {});  // The ranks start together.
  Stopwatch stopwatch;
  Figures figures = work();
  double seconds = stopwatch.lap();
  ranks.max({&seconds, 1});
  figures.insert(figures.begin(), {"seconds", seconds});
  return figures;
}

Results run_contest(const Ranks& ranks, const RunOptions& run_options, const Figures& setting,
                    const std::vector<Contender>& contenders) {
  std::vector<std::vector<Figures>> runs(contenders.size());
  std::vector<Figures> findings;
  const std::int64_t rounds = run_options.runs + std::int64_t{1};
  WriteCost total;
  std::uint64_t largest = 0;
  for (const Contender& contender : contenders) {
    total.bytes += rounds * contender.cost.bytes;
    total.files += rounds * contender.cost.files;
    largest = std::max(largest, contender.cost.bytes);
  }
  announce_cost(ranks, total, largest);
  TurnLog log(ranks, run_options, rounds * std::ssize(contenders));
  for (std::int64_t run = 0; run < rounds; ++run) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const ScratchFolder folder(ranks, run_options.directory);
      const Figures figures = timed(ranks, [&] { return contenders[i].run(folder.path()); });
      if (run > 0) runs[i].push_back(figures);
      if (run == 0) findings.push_back(contenders[i].inspect(folder.path()));
      folder.remove_files(ranks);
      log.finished(contenders[i].labels, figures);
    }
  }
  Results results{describe_runs(ranks, run_options)};
  extend(results.setting, setting);
  for (std::size_t i = 0; i < contenders.size(); ++i) {
    Figures& row = results.rows.emplace_back(contenders[i].labels);
    extend(row, medians_of(runs[i]));
    extend(row, findings[i]);
  }
  return results;
}

std::vector<double> of_each_rank(const Ranks& ranks, double value) {
  const Bytes all = ranks.concatenate(std::as_bytes(std::span(&value, 1)), false);
  std::vector<double> values;
  for (ByteReader in(all); !in.done();) values.push_back(in.get<double>());
  return values;
}

}  // namespace wavepatch::cli::bench
