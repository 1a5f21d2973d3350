#include "wavepatch/convert.hpp"

#include "convert/checks.hpp"
#include "convert/formats.hpp"
#include "convert/staging/temporary_folder.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

Summary run_job(const Job& job) {
  const std::unique_ptr<InputSource> source = open_input(job);
  const bool writes_files = !job.output.is_appendable();
  if (writes_files && !job.request.is_extraction) {
    job.ranks.first_does([&] { refuse_losses(job, *source); });
  }
  Summary summary = job.output.write(job, *source);

  const ReadStatistics mine = source->statistics();
  std::array counts{mine.bytes_read, mine.reads, mine.files_opened};
  job.ranks.sum(counts);
  summary.read = {counts[0], counts[1], counts[2]};
  summary.warnings = source->warnings();
  return summary;
}

/// Plain files are written from a dataset, which gives any box to any rank in bounded memory. So
/// other input first becomes one, without loss, beside the output.
Summary run_through_dataset(const Job& job, const FileFormat& input) {
  const Request& request = job.request;
  const FileFormat& dataset = all_formats()[0];
  const fs::path output = fs::path(request.output).has_filename()
                              ? fs::path(request.output)
                              : fs::path(request.output).parent_path();
  job.ranks.first_does([&] {
    if (output.has_parent_path() && !path_exists(output.parent_path())) {
      fail(ErrorKind::not_found, "the folder ", quote_path(output.parent_path()),
           " does not exist");
    }
    if (request.write.mode != Mode::create || !fs::is_regular_file(output)) return;
    fail(ErrorKind::exists, quote(request.output),
         " exists; give --overwrite or choose another name");
  });
  const TemporaryFolder folder(job.ranks, concat(output.string(), ".input-"));

  Request storing = request;
  storing.output = path_text(folder.path() / "input.wvp");
  storing.write.mode = Mode::create;
  storing.write.sync = false;
  const Summary stored =
      run_job({job.ranks, storing, dataset, [&](double part) { job.progress(part / 2); }});

  Request extract;
  extract.input = storing.output;
  extract.output = request.output;
  extract.particles = request.particles;
  // A variable, unlike an only field, is written only by its name.
  if (job.output.holds_one_field && input.holds_variables && !request.fields.empty()) {
    // An HDF5 path may start with a slash, which the array's name lacks.
    const std::string& name = request.fields[0];
    extract.fields = {name.substr(name.starts_with('/') && input.takes_layout ? 1 : 0)};
  }
  extract.refinement = request.refinement;
  extract.write = request.write;
  extract.format_options = request.format_options;
  Summary summary =
      run_job({job.ranks, extract, job.output, [&](double part) { job.progress((1 + part) / 2); }});
  summary.read = stored.read;
  summary.warnings = stored.warnings;
  return summary;
}

/// The ratio counts samples, which a compressed or packed input stores in fewer bytes.
void add_size_of_input(Summary& summary) {
  double samples = 0;
  for (const auto& step : summary.json["steps"]) samples += step["raw_bytes"].get<double>();
  const auto input = static_cast<double>(summary.read.bytes_read);
  if (input > 0 && input < 0.9 * samples)
    summary.text += concat("; the input has ", byte_size(input));
}

}  // namespace

Summary run(const CommunicatorPtr& communicator, Request request, const Progress& progress) {
  const FileFormat* input = nullptr;
  Ranks::with(communicator, [&](const Ranks& ranks) {
    input = agreed_input_format(ranks, request);
    ranks.first_does([&] { refuse_input_as_output(request, input); });
  });
  const FileFormat* output = output_format(request);
  check_formats(request, input, output);
  request.keeps_packing = output->holds_attributes;
  Summary summary;
  Ranks::with(communicator, [&](const Ranks& ranks) {
    // Launchers that do not bind ranks would give each of them every core.
    if (ranks.size() > 1 && !request.was_given("threads")) request.write.threads = 1;
    const bool is_one_dataset = is_dataset(*input) && request.further_inputs.empty();
    // An AMR mesh is resampled only from a dataset.
    const bool is_direct =
        is_one_dataset ||
        (output->is_appendable() && (output->holds_amr || !input->holds_amr || is_dataset(*input)));
    const Job job{ranks, request, *output, progress};
    summary = is_direct ? run_job(job) : run_through_dataset(job, *input);
  });
  if (!output->is_appendable()) {
    summary.text +=
        concat("; read ", byte_size(static_cast<double>(summary.read.bytes_read)), " from ",
               counted(static_cast<std::int64_t>(summary.read.files_opened), "file"));
  } else if (is_dataset(*output) && !is_dataset(*input)) {
    add_size_of_input(summary);
  }
  return summary;
}

}  // namespace wavepatch::convert
