#include "wavepatch/writer.hpp"

#include "meshes/kinds.hpp"
#include "writer/pipeline.hpp"

namespace wavepatch {

using namespace detail;

Writer::Writer(const CommunicatorPtr& communicator, const std::filesystem::path& path,
               WriteOptions options)
    : pipeline_(std::make_unique<WritePipeline>(communicator, path, std::move(options),
                                                declare_all_kinds)) {}

Writer::Writer(const std::filesystem::path& path, WriteOptions options)
    : Writer(CommunicatorPtr(), path, std::move(options)) {}

Writer::~Writer() = default;
Writer::Writer(Writer&& other) noexcept = default;
Writer& Writer::operator=(Writer&& other) noexcept = default;

StepStatistics Writer::write(const OutputStep& step) {
  return pipeline_->write(step);
}

StepStatistics Writer::add_to_last_step(const OutputStep& step) {
  return pipeline_->add_to_last_step(step);
}

void Writer::write_async(const OutputStep& step) {
  pipeline_->write_async(step);
}

std::optional<StepStatistics> Writer::wait() {
  return pipeline_->wait();
}

void Writer::begin_series() {
  pipeline_->begin_series();
}

void Writer::commit_series() {
  pipeline_->commit_series();
}

void Writer::abandon_series() {
  pipeline_->abandon_series();
}

std::optional<std::int64_t> Writer::last_step() const {
  return pipeline_->last_step();
}

}  // namespace wavepatch
