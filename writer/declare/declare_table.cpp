#include "writer/declare/declare_table.hpp"

#include <set>

#include "wavepatch/support/limits.hpp"
#include "wavepatch/support/mask.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::detail {
namespace {

/// One field's arrays, taken from the front.
class Arrays {
 public:
  Arrays(const FieldInfo& info, const OutputTableField* given, const std::string& row) {
    if (given == nullptr) return;
    for (const RowArray& array : given->arrays) {
      if (array.count < 0 || array.count > kMostRows - count_) {
        reject("a rank has 0 to ", kMostRows, ' ', row, "s, not ", array.count);
      }
      if (array.count == 0) continue;
      count_ += array.count;
      Memory memory;
      if (array.stride) memory.strides = {*array.stride, 0, 0};
      arrays_.push_back({array.count, checked_views(info, array.type, array.pointers,
                                                    {{}, {array.count, 1, 1}}, memory)});
    }
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  [[nodiscard]] std::int64_t left_in_array() const { return arrays_[next_].count - taken_; }

  void take(Segment& segment) {
    for (const ConstView& view : arrays_[next_].views) {
      segment.columns.push_back({view.at({taken_, 0, 0}), view.strides[0]});
    }
    taken_ += segment.count;
    if (left_in_array() > 0) return;
    ++next_;
    taken_ = 0;
  }

 private:
  struct Array {
    std::int64_t count;
    std::vector<ConstView> views;
  };

  std::vector<Array> arrays_;
  std::int64_t count_ = 0;
  std::size_t next_ = 0;
  std::int64_t taken_ = 0;
};

std::vector<Segment> cut_into_segments(const Table& table, const OutputTable& given) {
  std::vector<Arrays> fields;
  for (const FieldInfo& field : table.info.fields) {
    const auto found = std::ranges::find(given.fields, field.name, &OutputTableField::name);
    in_context([&] { return describe_field({}, field.name); },
               [&] {
                 fields.emplace_back(field, found == given.fields.end() ? nullptr : &*found,
                                     table.nouns.row);
               });
    if (fields.back().count() != fields[0].count()) {
      reject("there are ", fields[0].count(), " positions, but ", describe_field({}, field.name),
             " has values for ", fields.back().count(), ' ', table.nouns.row, 's');
    }
  }
  std::vector<Segment> segments;
  for (std::int64_t start = 0; !fields.empty() && start < fields[0].count();) {
    Segment& segment = segments.emplace_back(Segment{start, Segment::kLongest, {}});
    for (const Arrays& field : fields)
      segment.count = std::min(segment.count, field.left_in_array());
    for (Arrays& field : fields) field.take(segment);
    start += segment.count;
  }
  return segments;
}

void add_field(const Json& declared, TableInfo& table, TableWork& work) {
  const DeclaredField field = declared_field(declared);
  if (field.info.name == kPosition && field.bound.pointwise > 0)
    reject("the positions of particles take a tolerance or a relative one, but no pointwise one");
  const ColumnCoding coding{.type = field.info.type,
                            .codec = field.info.codec,
                            .fill = shape_of(field.info, 0).fill,
                            .pointwise = field.bound.pointwise};
  if (is_mask(field.info)) {
    work.mask_column = work.columns.size();
    work.hiding_bit = hiding_bit(Centering::point);
  }
  for (int c = 0; c < field.info.components; ++c) {
    work.columns.push_back({static_cast<int>(table.fields.size()), work.record_bytes,
                            size_of(coding.type), coding, field.bound});
    work.record_bytes += size_of(coding.type);
  }
  table.fields.push_back(field.info);
}

/// By field of `table`.
std::vector<std::shared_ptr<const StoredSamples>> originals_of(const Table& table,
                                                               const OutputTable& given) {
  std::vector<std::shared_ptr<const StoredSamples>> originals;
  for (const FieldInfo& field : table.info.fields) {
    const auto found = std::ranges::find(given.fields, field.name, &OutputTableField::name);
    if (found == given.fields.end())
      reject(describe_field({}, field.name), " is missing on a rank");
    const StoredSamples& stored = *originals.emplace_back(found->options.stored);
    const StoredSamples& first = *originals[0];
    if (!stored.places.empty() || !stored.shared.empty() || stored.numbers != first.numbers ||
        &stored.chunks->part() != &first.chunks->part() || first.field != 0 ||
        stored.info.type != field.type || stored.info.components != field.components) {
      reject(describe_field({}, field.name), " is not one of the stored set that is copied");
    }
  }
  return originals;
}

}  // namespace

Json declare_table(const OutputTable& table) {
  Json fields = Json::array();
  std::set<std::string_view> names;
  for (const OutputTableField& field : table.fields) {
    in_context([&] { return describe_field({}, field.name); },
               [&] {
                 if (!names.insert(field.name).second) reject("it is added twice");
                 FieldOptions options = field.options;
                 options.centering = Centering::point;
                 options.allow_gaps = false;
                 fields.push_back(declare_field(field.name, field.type, options));
               });
  }
  return {{"fields", std::move(fields)}};
}

void start_table(const std::string& mesh, const TableNouns& nouns, const Json& declared,
                 const OutputTable* given, PartWork& work) {
  TableWork& rows = work.tables.emplace_back();
  rows.number = static_cast<int>(work.tables.size() - 1);
  Table& table = work.part->tables.emplace_back();
  table.info.name = mesh;
  table.nouns = rows.nouns = nouns;
  for (const bool position : {true, false}) {
    for (const Json& field : declared["fields"]) {
      if ((field["name"] == kPosition) == position) add_field(field, table.info, rows);
    }
  }
  check_table(table);
  if (!table.info.fields.empty()) rows.dimensions = table.info.fields[0].components;
  if (given == nullptr) return;
  if (are_all_stored(given->fields)) {
    rows.stored =
        in_context([&] { return table.title(); }, [&] { return originals_of(table, *given); });
  }
  rows.segments =
      in_context([&] { return table.title(); }, [&] { return cut_into_segments(table, *given); });
}

}  // namespace wavepatch::detail
