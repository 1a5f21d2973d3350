#include "writer/step/progress.hpp"

namespace wavepatch::detail {

StepProgress::StepProgress(const StepWork& work, int ranks, std::function<void(double)> report)
    : report_(std::move(report)) {
  if (!report_) return;
  for (const PartWork& part : work.parts) {
    for (const FieldWork& field : part.fields) {
      const PatchGrid patches = part.patches(field);
      double bytes = 0;
      for (const std::int32_t patch : field.plan->owned)
        bytes += static_cast<double>(patches.box(patch).volume() * part.tuple_bytes(field));
      to_encode_ += bytes;
      if (field.bound.relative > 0 && field.is_on_demand()) to_survey_ += bytes;
    }
    for (const TableWork& table : part.tables) {
      to_encode_ +=
          static_cast<double>(part.part->tables[table.number].info.count * table.record_bytes) /
          ranks;
    }
  }
}

void StepProgress::surveyed(double bytes) {
  surveyed_ = std::min(surveyed_ + bytes, to_survey_);
  show();
}

void StepProgress::encoded(double raw_bytes, double stored_bytes) {
  encoded_ += raw_bytes;
  stored_ += stored_bytes;
  show();
}

void StepProgress::written(double bytes) {
  written_ += bytes;
  show();
}

void StepProgress::finish() const {
  if (report_ && to_encode_ > 0) report_(1);
}

void StepProgress::show() {
  // What a byte takes, roughly, against fetching and encoding it.
  constexpr double kSurveyCost = 0.5;
  constexpr double kWriteCost = 0.5;
  constexpr double kMostBeforeEnd = 0.999;
  if (!report_ || to_encode_ == 0) return;
  const double to_write = encoded_ > 0 ? stored_ / encoded_ * to_encode_ : 0;
  const double done = (kSurveyCost * surveyed_ + encoded_ + kWriteCost * written_) /
                      (kSurveyCost * to_survey_ + to_encode_ + kWriteCost * to_write);
  shown_ = std::clamp(done, shown_, kMostBeforeEnd);
  report_(shown_);
}

}  // namespace wavepatch::detail
