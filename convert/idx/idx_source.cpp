#include "convert/idx/idx_source.hpp"

#include <numeric>
#include <set>

#include "convert/pipeline/box_source.hpp"
#include "idx/reader.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

/// A field answers to its own name and to the one that it has in IDX.
std::vector<int> selected_fields(const idx::Header& header, const Request& request) {
  const std::vector<FieldInfo>& fields = header.grid.fields;
  std::set<int> numbers;
  for (const std::string& name : request.fields) {
    int number = 0;
    while (number < std::ssize(fields) && fields[number].name != name &&
           header.names[number] != name) {
      ++number;
    }
    if (number == std::ssize(fields)) {
      fail(ErrorKind::not_found, quote(request.input), " has no field ", quote(name),
           "; its fields: ", list_names(fields));
    }
    numbers.insert(number);
  }
  if (!numbers.empty()) return {numbers.begin(), numbers.end()};
  std::vector<int> all(fields.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

StepContent select_from_idx(const std::shared_ptr<idx::Reader>& reader, std::int64_t step,
                            const Request& request) {
  const idx::Header& header = reader->header();
  const auto notes = header.steps.find(step);
  if (notes == header.steps.end()) {
    fail(ErrorKind::not_found, quote(request.input), " has no step ", step, "; its steps are from ",
         header.steps.begin()->first, " to ", header.steps.rbegin()->first);
  }
  StepContent source;
  source.info.step = step;
  source.info.time = notes->second.time;
  source.info.attributes = notes->second.attributes;
  GridInfo& grid = source.info.grids.emplace_back();
  grid.name = request.grid.value_or(header.grid.name);
  grid.geometry = header.grid.geometry;
  const std::vector<int> numbers = selected_fields(header, request);
  for (const int number : numbers) grid.fields.push_back(header.grid.fields[number]);

  source.load = [reader, step, numbers](int /*grid*/, int field, const Box& box, Buffer& buffer) {
    const FieldInfo& info = reader->header().grid.fields[numbers[field]];
    reader->read(step, numbers[field], box,
                 buffer.reserve(box.volume() * info.components * size_of(info.type)));
    return component_views<const std::byte>(std::array<const std::byte*, 1>{buffer.data()}, box, {},
                                            size_of(info.type), info.components);
  };
  return source;
}

class IdxSource final : public BoxSource {
 public:
  explicit IdxSource(const Job& job) : BoxSource(job) {
    open_on_every_rank([&] { reader_ = std::make_shared<idx::Reader>(job.request.input); });
    choose_steps(job, [&] { return steps_within(step_numbers(reader_->header()), job.request); });
  }

  [[nodiscard]] Attributes attributes() const override { return reader_->header().attributes; }
  [[nodiscard]] ReadStatistics statistics() const override {
    return {reader_->bytes_read(), reader_->reads(), reader_->files_opened()};
  }

 protected:
  [[nodiscard]] StepContent describe(std::size_t index) const override {
    return select_from_idx(reader_, steps()[index], job().request);
  }
  void check_samples(std::int64_t step) const override {
    for (const int field : selected_fields(reader_->header(), job().request)) {
      reader_->check(step, field);
    }
  }

 private:
  std::shared_ptr<idx::Reader> reader_;
};

}  // namespace

std::vector<std::int64_t> step_numbers(const idx::Header& header) {
  std::vector<std::int64_t> numbers;
  numbers.reserve(header.steps.size());
  for (const auto& [step, notes] : header.steps) numbers.push_back(step);
  return numbers;
}

std::unique_ptr<InputSource> open_idx(const Job& job) {
  return std::make_unique<IdxSource>(job);
}

}  // namespace wavepatch::convert
