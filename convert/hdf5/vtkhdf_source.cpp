#include "convert/hdf5/vtkhdf_source.hpp"

#include <numeric>

#include "convert/hdf5/array_step.hpp"
#include "convert/hdf5/vtkhdf_file.hpp"
#include "convert/pipeline/box_source.hpp"
#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/mask.hpp"
#include "wavepatch/support/patch_size.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

std::string inside(const std::string& path) {
  return joined_path(kVtkHdfRoot, path);
}

/// Rows of a small array of any type. Nothing if there is no such array.
std::optional<std::vector<double>> numbers_at(const Hdf5File& file, const std::string& path,
                                              std::int64_t row, std::int64_t rows = 1) {
  const ArrayEntry* array = file.array(inside(path));
  if (array == nullptr) return std::nullopt;
  Slab slab = whole_slab(array->shape);
  if (array->meaning != Meaning::number || array->shape.empty() || row < 0 ||
      rows > array->shape[0] - row || check_shape(array->shape) == 0)
    fail(ErrorKind::damaged, quote(array->path), " lacks its row ", row);
  slab.start[0] = row;
  slab.count[0] = rows;
  return with_type(array->type, [&]<class T>(T /*zero*/) {
    std::vector<T> stored(slab.volume());
    file.read(*array, slab, stored.data());
    return std::vector<double>(stored.begin(), stored.end());
  });
}

std::string field_data_path(const Hdf5File& file, const std::string& name) {
  const std::string own = kImageFieldData + name;
  return file.array(inside(own)) != nullptr ? own : "FieldData/" + name;
}

std::int64_t as_index(double number) {
  if (!(std::abs(number) < 0x1p53)) fail(ErrorKind::damaged, number, " is not an index");
  return static_cast<std::int64_t>(number);
}

/// One step of an image.
class ImageReader {
 public:
  /// `step` is empty unless the file is a series.
  ImageReader(const Hdf5FilePtr& file, const Request& request, std::shared_ptr<ChunkCache> cache,
              std::optional<std::int64_t> step)
      : file_(*file), content_(file, request, std::move(cache)), step_(step) {
    const Attributes& image = *file_.attributes(kVtkHdfRoot);
    const std::vector<double> extent = required_numbers(image, "WholeExtent", 6);
    const std::vector<double> spacing = required_numbers(image, "Spacing", 3);
    const std::vector<double> direction = required_numbers(image, "Direction", 9);
    std::ranges::copy(required_numbers(image, "Origin", 3), geometry_.origin.begin());
    if (image.contains(kAxisOrder)) {
      const std::vector<double> order = required_numbers(image, kAxisOrder, 3);
      if (!std::ranges::is_permutation(order, std::array{0.0, 1.0, 2.0}))
        fail(ErrorKind::damaged, "its ", kAxisOrder, " does not name the three axes");
      std::ranges::copy(order, axes_.begin());
    }
    Index3 first{};
    for (std::size_t stored = 0; stored < 3; ++stored) {
      const int axis = axes_[stored];
      first[axis] = as_index(extent[2 * stored]);
      geometry_.points[axis] = as_index(extent[2 * stored + 1]) - first[axis] + 1;
      geometry_.spacing[axis] = spacing[stored];
      for (std::size_t row = 0; row < 3; ++row)
        geometry_.direction[3 * row + axis] = direction[3 * row + stored];
    }
    geometry_.origin = geometry_.position(first);
    if (geometry_.points[2] == 1) geometry_.dimensions = 2;
    check_grid({"", geometry_, choose_patch(geometry_.points, request.write.patch), {}});
  }

  StepContent read() {
    for (const Centering centering : {Centering::point, Centering::cell}) {
      const std::string group = centering == Centering::point ? "PointData" : "CellData";
      for (const std::string& name : file_.names_in(inside(group))) {
        try {
          add_field(group, name, centering);
        } catch (const Error& error) {
          content_.add_obstacle(name, error);
        }
      }
    }
    for (const std::string& name : file_.names_in(inside("FieldData"))) {
      const ArrayEntry* array = file_.array(inside("FieldData/" + name));
      if (array == nullptr || name == "TimeValue" || name.starts_with(kFillPrefix) ||
          name.starts_with(kBoundPrefix))
        continue;
      content_.add_array(*array, name);
    }
    return content_.finish();
  }

 private:
  void add_field(const std::string& group, const std::string& name, Centering centering) {
    const ArrayEntry* array = file_.array(inside(joined_path(group, name)));
    if (array == nullptr) fail(ErrorKind::damaged, "it is a group");
    if (!array->obstacle.empty()) fail(ErrorKind::unsupported, array->obstacle);
    if (array->meaning != Meaning::number) fail(ErrorKind::unsupported, "it is not real numbers");
    const bool has_twin = centering == Centering::cell && file_.array(inside("PointData/" + name));
    ArrayField field{field_of(*array, has_twin ? name + " (cells)" : name), {reader_of(*array)}};
    field.info.centering = centering;

    std::span<const std::int64_t> shape = array->shape;
    if (step_ && !shape.empty()) shape = shape.subspan(1);
    const Index3 size = geometry_.extent(centering).size();
    int in_use = 3;
    while (in_use > 1 && geometry_.points[axes_[in_use - 1]] == 1) --in_use;
    std::vector<std::int64_t> expected;
    while (in_use-- > 0) expected.push_back(size[field.axes.emplace_back(axes_[in_use])]);
    if (shape.size() == expected.size() + 1 && shape.back() <= kMostComponents) {
      field.info.components = static_cast<int>(expected.emplace_back(shape.back()));
      field.axes.push_back(ArrayField::kComponentAxis);
    }
    if (!std::ranges::equal(shape, expected))
      fail(ErrorKind::damaged, "its shape does not fit the image's ", size, ' ', centering, 's');
    if (step_) field.readers[0] = at_step(*array, concat("Steps/", group, "Offsets/", name));

    if (const auto fill = numbers_at(file_, field_data_path(file_, concat(kFillPrefix, name)), 0))
      field.info.fill = fill->front();
    const int components = field.info.components;
    if (auto bound =
            numbers_at(file_, field_data_path(file_, concat(kBoundPrefix, name)), 0, components))
      field.info.tolerance = std::move(*bound);
    content_.add_field(geometry_, "", std::move(field));
  }

  [[nodiscard]] ArrayReader at_step(const ArrayEntry& array, const std::string& offsets) const {
    const auto listed = numbers_at(file_, offsets, *step_);
    const std::int64_t row = listed ? as_index(listed->front()) : *step_;
    if (row < 0 || row >= array.shape[0]) fail(ErrorKind::damaged, "it lacks step ", *step_);
    return [&array, row](ChunkCache& cache, const Slab& slab, void* out) {
      cache.read(array, 0, row, slab, out);
    };
  }

  const Hdf5File& file_;
  ArrayStep content_;
  std::optional<std::int64_t> step_;
  Geometry geometry_;
  /// The grid's axis for each of the image's.
  std::array<int, 3> axes_{0, 1, 2};
};

class VtkHdfSource final : public BoxSource {
 public:
  explicit VtkHdfSource(const Job& job) : BoxSource(job) {
    const Request& request = job.request;
    open_on_every_rank([&] {
      file_ = std::make_shared<const Hdf5File>(request.input);
      file_->reading([&] { count_steps(); });
    });
    cache_ = new_cache(file_, request);
    if (count_ <= 1) return;
    choose_steps(job, [&] {
      std::vector<std::int64_t> present(count_);
      std::iota(present.begin(), present.end(), 0);
      return steps_within(present, request);
    });
    if (!steps().empty()) cache_->end_at(steps().back());
  }

  /// A file with one step leaves its number to the output, but has a time of its own.
  [[nodiscard]] OpenStep open(std::size_t index) override {
    OpenStep opened = BoxSource::open(index);
    if (!steps().empty() || !time_ || job().request.time) return opened;
    return [opened, time = *time_](std::optional<std::int64_t> last_written, const auto& write) {
      opened(last_written, [&](OutputStep step) {
        step.time = time;
        write(step);
      });
    };
  }

 protected:
  [[nodiscard]] StepContent describe(std::size_t index) const override {
    const std::int64_t step = steps().empty() ? 0 : steps()[index];
    return file_->reading([&] {
      if (count_ > 1 && step >= count_)
        fail(ErrorKind::not_found, "it has no step ", step, "; its steps are 0 to ", count_ - 1);
      StepContent content =
          ImageReader(file_, job().request, cache_, count_ > 0 ? std::optional(step) : std::nullopt)
              .read();
      content.info.step = step;
      const auto time =
          numbers_at(*file_, count_ > 0 ? "Steps/Values" : field_data_path(*file_, "TimeValue"),
                     count_ > 1 ? step : 0);
      if (time) time_ = time->front();
      content.info.time = time_.value_or(static_cast<double>(step));
      return content;
    });
  }

 private:
  void count_steps() {
    const std::string type = text_named(*file_->attributes(kVtkHdfRoot), "Type");
    if (type != "ImageData") {
      fail(ErrorKind::unsupported, "of VTKHDF files only images are read, and its type is ",
           quote(type), "; open it in ParaView, and use Save Data");
    }
    if (job().request.particles) reject("it is an image, and has no particles");
    if (const Attributes* steps = file_->attributes(inside("Steps"))) {
      count_ = as_index(required_numbers(*steps, "NSteps", 1)[0]);
      std::ignore = numbers_at(*file_, "Steps/Values", count_ - 1);
      if (count_ < 1 || count_ > kMostFiles) fail(ErrorKind::damaged, "it has ", count_, " steps");
    }
    if (count_ <= 1 && job().request.steps.value_or(StepRange()).among({0}).empty())
      reject("it is one step, and --steps chooses among several");
  }

  Hdf5FilePtr file_;
  std::shared_ptr<ChunkCache> cache_;
  /// 0 unless it is a series.
  std::int64_t count_ = 0;
  /// Of the step that was described last.
  mutable std::optional<double> time_;
};

}  // namespace

bool is_vtkhdf(const Hdf5File& file) {
  return file.groups().contains(kVtkHdfRoot);
}

std::unique_ptr<InputSource> open_vtkhdf(const Job& job) {
  return std::make_unique<VtkHdfSource>(job);
}

}  // namespace wavepatch::convert
