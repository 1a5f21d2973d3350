// wavepatch._writer, which alone needs MPI.
#include "wavepatch/writer.hpp"

#include "bindings/python/extension.hpp"
#include "bindings/python/open_writer.hpp"
#include "wavepatch/options.hpp"
#include "wavepatch/steps.hpp"
#include "wavepatch/support/option_names.hpp"
#include "wavepatch/support/ranks.hpp"

namespace wavepatch::python {
namespace {

using namespace detail;
using Settings = std::map<std::string, std::string>;
/// mpi4py's Fortran handle, or nothing for one process.
using Handle = std::optional<MPI_Fint>;

CommunicatorPtr from_handle(const Handle& handle) {
  if (!handle) return nullptr;
  if (!mpi_is_running()) {
    reject("MPI is not running, or mpi4py uses another MPI library than wavepatch was built with");
  }
  return mpi_communicator(MPI_Comm_f2c(*handle));
}

/// Returns whether it is an option of fields, whose mistakes would otherwise show only at a step.
bool check_option(std::string_view name, std::string_view value) {
  FieldOptions trial;
  const NamedOption& option = NamedOption::find(name);
  if (option.of_field) option.apply(value, trial);
  return option.of_field;
}

/// The kind of an Error, by its number, and the message.
using Mistake = std::optional<std::pair<int, std::string>>;

/// Throws one rank's mistake on all. Without any, it returns all ranks' notes in their order.
std::string agree(const Handle& handle, const Mistake& mistake, const std::string& note) {
  return without_gil([&] {
    std::string notes;
    Ranks::with(from_handle(handle), [&](const Ranks& ranks) {
      ranks.all_do([&] {
        if (mistake) fail(static_cast<ErrorKind>(mistake->first), mistake->second);
      });
      std::uint64_t size = note.size();
      ranks.sum({&size, 1});
      if (size > 0) notes = text_of(ranks.concatenate(bytes_of(note), true));
    });
    return notes;
  });
}

std::pair<int, int> rank_and_size(const Handle& handle) {
  const CommunicatorPtr communicator = from_handle(handle);
  return communicator ? std::pair(communicator->rank(), communicator->size()) : std::pair(0, 1);
}

template <class Options>
Options named(const Settings& settings, const py::dict& attributes, Options options = {}) {
  for (const auto& [name, value] : settings) NamedOption::find(name).apply(value, options);
  options.attributes = to_attributes(attributes);
  return options;
}

/// Inherited errors come apart from the settings, which have one value for all components.
FieldOptions field_options(int components, const Settings& settings,
                           const std::vector<double>& inherited_error, const py::dict& attributes) {
  return named(settings, attributes,
               FieldOptions{.components = components, .inherited_error = inherited_error});
}

/// A step that holds on to its arrays. Each call adds to the grid, set or field that came last.
class Output {
 public:
  Output(std::int64_t number, std::optional<double> time, const py::dict& attributes)
      : step_{number, time, to_attributes(attributes)} {}

  [[nodiscard]] const OutputStep& step() const { return step_; }

  void add_grid(const std::string& name, int dimensions, const Index3& points,
                const std::array<double, 3>& origin, const std::array<double, 3>& spacing,
                const std::array<std::vector<double>, 3>& coordinates) {
    grid_ = &step_.add_grid({points, origin, spacing, coordinates, dimensions}, name);
  }

  /// Each array is [z, y, x, component], and starts at its x, y, z.
  void add_field(const std::string& name, const std::string& type, int components,
                 const std::string& centering, const Settings& settings,
                 const std::vector<double>& inherited_error, const py::dict& attributes,
                 const std::vector<std::pair<Index3, py::buffer>>& boxes) {
    if (grid_ == nullptr) reject("there is no grid");
    OutputField& field =
        grid_->add_field(name, parse_enum<Type>(type),
                         field_options(components, settings, inherited_error, attributes));
    field.options.centering = parse_enum<Centering>(centering);
    for (const auto& [lo, values] : boxes) {
      const py::buffer_info& array = hold(values, 4, field.type);
      const Box box{lo, {lo[0] + array.shape[2], lo[1] + array.shape[1], lo[2] + array.shape[0]}};
      const Memory memory{.strides = {{array.strides[2], array.strides[1], array.strides[0]}}};
      field.boxes.push_back({box, field.type, components_of(array), memory});
    }
  }

  void add_particles(const std::string& name, const py::dict& attributes) {
    particles_ = &step_.add_particles(name);
    particles_->attributes = to_attributes(attributes);
  }

  /// The array is [particle, component].
  void add_particle_field(const std::string& name, const std::string& type,
                          const Settings& settings, const std::vector<double>& inherited_error,
                          const py::dict& attributes, const py::buffer& values) {
    if (particles_ == nullptr) reject("there is no particle set");
    const py::buffer_info& array = hold(values, 2, parse_enum<Type>(type));
    const auto components = static_cast<int>(std::min<py::ssize_t>(array.shape[1], INT_MAX));
    OutputParticleField& field =
        particles_->add_field(name, parse_enum<Type>(type),
                              field_options(components, settings, inherited_error, attributes));
    if (array.size == 0) return;
    field.arrays.push_back({array.shape[0], field.type, components_of(array), array.strides[0]});
  }

 private:
  const py::buffer_info& hold(const py::buffer& values, int dimensions, Type type) {
    const py::buffer_info& array = arrays_.emplace_back(values.request());
    if (array.ndim != dimensions || std::cmp_not_equal(array.itemsize, size_of(type))) {
      reject("the array does not have ", dimensions, " dimensions of ", type);
    }
    return array;
  }

  static std::vector<const void*> components_of(const py::buffer_info& array) {
    std::vector<const void*> pointers(array.shape.back());
    for (py::ssize_t c = 0; c < array.shape.back(); ++c) {
      pointers[c] = static_cast<const std::byte*>(array.ptr) + c * array.strides.back();
    }
    return pointers;
  }

  OutputStep step_;
  OutputGrid* grid_ = nullptr;
  OutputParticles* particles_ = nullptr;
  std::deque<py::buffer_info> arrays_;
};

using Summary = std::tuple<std::uint64_t, std::uint64_t, double>;

Summary summary(const StepStatistics& statistics) {
  return {statistics.raw_bytes, statistics.stored_bytes, statistics.seconds.total};
}

/// Asks Python for each step only when the one before it has been written.
class PythonSteps final : public convert::StepSource {
 public:
  PythonSteps(std::size_t count, py::function describe)
      : count_(count), describe_(std::move(describe)) {}

  [[nodiscard]] std::size_t count() const override { return count_; }
  [[nodiscard]] convert::OpenStep open(std::size_t index) override {
    return [this, index](std::optional<std::int64_t> /*last_written*/, const auto& write) {
      const py::object output = describe_(index);
      write(output.cast<const Output&>().step());
    };
  }

 private:
  std::size_t count_;
  py::function describe_;
};

/// Lets other threads run while `sink` works.
class SinkWithoutGil final : public convert::StepSink {
 public:
  explicit SinkWithoutGil(convert::StepSink& sink) : sink_(sink) {}

  void begin(std::size_t count) override {
    without_gil([&] { sink_.begin(count); });
  }
  [[nodiscard]] std::optional<std::int64_t> last_step() const override { return sink_.last_step(); }
  void write(const OutputStep& step) override {
    without_gil([&] { sink_.write(step); });
  }
  void finish() override {
    without_gil([&] { sink_.finish(); });
  }
  void abandon() override { sink_.abandon(); }

 private:
  convert::StepSink& sink_;
};

/// Returns the totals of the steps, except for one that is asynchronous.
Summary write_steps(OpenWriter& writer, std::size_t count, const py::function& describe,
                    bool may_return_early) {
  PythonSteps source(count, describe);
  convert::DatasetSink dataset(writer.writer(), may_return_early);
  SinkWithoutGil sink(dataset);
  convert::copy_steps(source, sink);
  StepStatistics total;
  for (const StepStatistics& step : dataset.written()) {
    total.raw_bytes += step.raw_bytes;
    total.stored_bytes += step.stored_bytes;
    total.seconds.total += step.seconds.total;
  }
  return summary(total);
}

void bind_writer(py::module_& module) {
  py::class_<WriteOptions>(module, "Options", py::module_local())
      .def(py::init([](const std::string& mode, const Settings& settings,
                       const py::dict& attributes) {
        auto options = named<WriteOptions>(settings, attributes);
        options.mode = in_context([] { return "mode"; }, [&] { return parse_enum<Mode>(mode); });
        return options;
      }));

  py::class_<OpenWriter>(module, "Writer", py::module_local())
      .def(py::init([](const Handle& handle, const std::string& path, const WriteOptions& options) {
        return without_gil(
            [&] { return std::make_unique<OpenWriter>(from_handle(handle), path, options); });
      }))
      .def("write_steps", write_steps)
      .def("wait",
           [](OpenWriter& self) {
             const std::optional<StepStatistics> statistics =
                 without_gil([&] { return self.writer().wait(); });
             return statistics ? std::optional(summary(*statistics)) : std::nullopt;
           })
      .def("last_step", [](OpenWriter& self) { return self.writer().last_step(); })
      .def("close", [](OpenWriter& self) { without_gil([&] { self.close(); }); });
}

}  // namespace

PYBIND11_MODULE(_writer, module) {
  translate_errors();
  module.attr("interrupted") = Interrupted().what();
  module.def("agree", agree);
  module.def("rank_and_size", rank_and_size);
  module.def("check_option", check_option);
  module.def("inherits", WriteSettings::inherits);
  py::class_<Output>(module, "Output", py::module_local())
      .def(py::init<std::int64_t, std::optional<double>, const py::dict&>())
      .def("add_grid", &Output::add_grid)
      .def("add_field", &Output::add_field)
      .def("add_particles", &Output::add_particles)
      .def("add_particle_field", &Output::add_particle_field);
  bind_writer(module);
}

}  // namespace wavepatch::python
