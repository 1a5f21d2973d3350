// wavepatch._reader. What may touch a file runs without the GIL.
#include "wavepatch/reader.hpp"

#include "bindings/python/extension.hpp"

namespace wavepatch::python {
namespace {

using namespace py::literals;
using Pair = std::pair<double, double>;

std::vector<Pair> pairs(const std::vector<Interval>& intervals) {
  std::vector<Pair> converted;
  converted.reserve(intervals.size());
  for (const Interval& interval : intervals) converted.emplace_back(interval.min, interval.max);
  return converted;
}

py::list describe(const std::vector<FieldInfo>& fields) {
  py::list list;
  for (const FieldInfo& field : fields) {
    list.append(py::dict(
        "name"_a = field.name, "type"_a = to_string(field.type), "components"_a = field.components,
        "centering"_a = to_string(field.centering), "codec"_a = to_string(field.codec),
        "tolerance"_a = field.tolerance, "coarse_error"_a = field.error_at(1),
        "fill"_a = field.fill, "range"_a = pairs(field.range),
        "stored_bytes"_a = field.stored_bytes, "attributes"_a = field.attributes));
  }
  return list;
}

py::dict describe_step(const Step& step) {
  const StepInfo& info = step.info();
  py::list grids;
  for (const GridInfo& grid : info.grids) {
    const Geometry& geometry = grid.geometry;
    grids.append(py::dict("name"_a = grid.name, "dimensions"_a = geometry.dimensions,
                          "points"_a = geometry.points, "origin"_a = geometry.origin,
                          "spacing"_a = geometry.spacing, "coordinates"_a = geometry.coordinates,
                          "patch"_a = grid.patch, "max_level"_a = grid.max_level(),
                          "fields"_a = describe(grid.fields)));
  }
  py::list particles;
  for (const ParticleSetInfo& set : info.particles) {
    particles.append(py::dict("name"_a = set.name, "count"_a = set.count,
                              "attributes"_a = set.attributes, "fields"_a = describe(set.fields)));
  }
  py::list unreadable;
  for (const MeshInfo& mesh : info.meshes) {
    // A kind that only the library knows would otherwise be left out of copies.
    if (mesh.kind != kGridKind && mesh.kind != kParticleKind)
      unreadable.append(
          py::dict("name"_a = mesh.name, "kind"_a = mesh.kind, "fields"_a = describe(mesh.fields)));
  }
  return py::dict("unreadable"_a = unreadable, "step"_a = info.step, "time"_a = info.time,
                  "attributes"_a = info.attributes, "grids"_a = grids, "particles"_a = particles);
}

/// Works on a copy without the GIL, so that another thread may refresh the dataset meanwhile.
template <class Work>
auto on_copy(const Dataset& dataset, const Work& work) {
  Dataset copy = dataset;  // NOLINT(performance-unnecessary-copy-initialization)
  return without_gil([&] { return work(copy); });
}

void bind_dataset(py::module_& module) {
  py::class_<Dataset>(module, "Dataset", py::module_local())
      .def(py::init([](const std::string& path, int threads, std::size_t cache_bytes,
                       const std::string& bearer_token, double timeout_seconds) {
        return without_gil([&] {
          return Dataset(path, {threads, cache_bytes, bearer_token, timeout_seconds});
        });
      }))
      .def("attributes", [](const Dataset& self) { return self.attributes(); })
      .def("step_count", &Dataset::step_count)
      .def("steps",
           [](const Dataset& self) {
             std::vector<std::pair<std::int64_t, double>> steps;
             for (const StepEntry& entry : on_copy(self, std::mem_fn(&Dataset::steps))) {
               steps.emplace_back(entry.step, entry.time);
             }
             return steps;
           })
      .def("step",
           [](const Dataset& self, std::int64_t number) {
             return on_copy(self, [&](const Dataset& copy) { return copy.step(number); });
           })
      .def("step_at",
           [](const Dataset& self, std::int64_t index) {
             return on_copy(self, [&](const Dataset& copy) { return copy.step_at(index); });
           })
      .def("refresh",
           [](Dataset& self) {
             std::optional<Dataset> changed = on_copy(self, [](Dataset& copy) {
               return copy.refresh() ? std::optional(copy) : std::nullopt;
             });
             if (changed) self = *changed;
             return changed.has_value();
           })
      .def("statistics", [](const Dataset& self) {
        const ReadStatistics now = self.statistics();
        return std::tuple(now.bytes_read, now.reads, now.files_opened, now.chunks_decoded,
                          now.cached_bytes);
      });

  py::class_<Step>(module, "Step", py::module_local())
      .def("describe", describe_step)
      .def("token", &Step::token)
      .def("field",
           [](const Step& self, const std::string& name, const std::string& grid) {
             return without_gil([&] { return self.field(name, grid); });
           })
      .def("particles",
           [](const Step& self, const std::string& name) {
             return without_gil([&] { return self.particles(name); });
           })
      .def("verify", [](const Step& self) { return without_gil([&] { return self.verify(); }); });
}

void read_boxes(const Field& field, int level,
                const std::vector<std::tuple<Index3, Index3, py::buffer>>& boxes) {
  std::vector<py::buffer_info> buffers;
  std::vector<Region> regions;
  const auto sample_bytes = size_of(field.info().type) * field.info().components;
  for (const auto& [lo, hi, out] : boxes) {
    const py::buffer_info& buffer = buffers.emplace_back(out.request(true));
    const Box box{lo, hi};
    if (PyBuffer_IsContiguous(buffer.view(), 'C') == 0 ||
        std::cmp_not_equal(buffer.view()->len, box.at_level(level).volume() * sample_bytes)) {
      detail::reject("the buffer does not fit the box ", box);
    }
    regions.push_back({box, level, buffer.ptr});
  }
  without_gil([&] { field.read(regions); });
}

void bind_field(py::module_& module) {
  py::class_<Field>(module, "Field", py::module_local())
      .def("read", read_boxes)
      .def("patch_ranges",
           [](const Field& self, int component) {
             return pairs(without_gil([&] { return self.patch_ranges(component); }));
           })
      .def("patches_meeting", [](const Field& self, double min, double max, int component) {
        return without_gil([&] { return self.patches_meeting({min, max}, component); });
      });
}

using Places = std::pair<std::int64_t, std::int64_t>;
using Filter = std::tuple<std::string, int, py::object, py::object>;

std::vector<ParticleColumn> read_particles(const ParticleSet& set,
                                           const std::vector<std::string>& fields, Places places,
                                           const std::array<double, 3>& lo,
                                           const std::array<double, 3>& hi,
                                           const std::vector<Filter>& filters, int part,
                                           int parts) {
  ParticleQuery query{{places.first, places.second}, {lo, hi}, {}, fields, part, parts};
  for (const auto& [field, component, min, max] : filters) {
    query.filters.push_back({field, to_number(min), to_number(max), component});
  }
  return without_gil([&] { return set.read(query).columns; });
}

void bind_particles(py::module_& module) {
  py::class_<ParticleColumn>(module, "Column", py::buffer_protocol(), py::module_local())
      .def_readonly("name", &ParticleColumn::name)
      .def_buffer([](ParticleColumn& self) {
        return py::buffer_info(reinterpret_cast<std::uint8_t*>(self.bytes.data()),
                               std::ssize(self.bytes), false);
      });

  py::class_<ParticleSet>(module, "ParticleSet", py::module_local())
      .def("fraction",
           [](const ParticleSet& self, double fraction) { return self.fraction(fraction).end; })
      .def("level",
           [](const ParticleSet& self, int level, int readers, std::int64_t each, double scale) {
             const ParticleRange range = self.level(level, readers, each, scale);
             return Places(range.first, range.end);
           })
      .def("read", read_particles);
}

}  // namespace

PYBIND11_MODULE(_reader, module) {
  translate_errors();
  module.attr("version") = WAVEPATCH_VERSION;
  bind_field(module);
  bind_particles(module);
  bind_dataset(module);
}

}  // namespace wavepatch::python
