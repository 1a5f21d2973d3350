#include "reader/tables/stored_table.hpp"

#include "reader/tables/slice_plan.hpp"
#include "wavepatch/support/float_environment.hpp"
#include "wavepatch/support/limits.hpp"

namespace wavepatch {

using namespace detail;

namespace {

std::vector<TableColumn> columns_for(const StoredTable& table, const TableQuery& query) {
  std::vector<TableColumn> columns;
  const auto add = [&](const FieldInfo& field) {
    if (std::ranges::count(columns, field.name, &TableColumn::name) > 0) return;
    columns.push_back({field.name, field.type, field.components, {}});
  };
  for (const std::string& name : query.fields) add(table.info().fields[table.field_number(name)]);
  if (query.fields.empty()) std::ranges::for_each(table.info().fields, add);
  return columns;
}

bool alike(const TableColumn& a, const TableColumn& b) {
  return a.name == b.name && a.type == b.type && a.components == b.components;
}

}  // namespace

int StoredTable::field_number(std::string_view name) const {
  const auto found = std::ranges::find(info().fields, name, &FieldInfo::name);
  if (found == info().fields.end()) {
    fail(ErrorKind::not_found, table().title(), " has no field ", quote(name),
         "; its fields: ", list_names(info().fields));
  }
  return static_cast<int>(found - info().fields.begin());
}

const TableColumn& detail::find_column(const std::vector<TableColumn>& columns,
                                       std::string_view name, Type type) {
  const auto found = std::ranges::find(columns, name, &TableColumn::name);
  if (found == columns.end()) {
    fail(ErrorKind::not_found, "no field ", quote(name), " was read, only: ", list_names(columns));
  }
  if (found->type != type) reject(describe_field({}, name), " is ", found->type, ", not ", type);
  return *found;
}

const TableColumn& Rows::column(std::string_view name, Type type) const& {
  return find_column(columns, name, type);
}

void StoredTable::read(const TableQuery& query, Rows& rows) const {
  const DefaultFloatEnvironment environment;
  const std::vector<Condition> conditions = conditions_of(*this, query);
  std::vector<TableColumn> columns = columns_for(*this, query);
  const bool is_new = rows.columns.empty() && rows.count == 0;
  if (!is_new && !std::ranges::equal(rows.columns, columns, alike)) {
    reject("the fields ", list_names(columns), " cannot be appended to ", list_names(rows.columns),
           ": their names, order, types and components must agree");
  }
  Rows fresh{0, std::move(columns)};
  try {
    read_slices(*this, plan_slices(*this, query, conditions), conditions, is_new ? fresh : rows);
  } catch (const std::bad_alloc&) {
    fail(ErrorKind::out_of_memory, "the ", table().nouns.row,
         "s do not fit in memory; read them in ranges");
  }
  if (is_new) rows = std::move(fresh);
}

Rows StoredTable::read_for_picture(const TableQuery& query) const {
  const std::optional<TableOverview>& overview = table().overview;
  Rows rows;
  if (!overview || query.range.end > overview->info.count) {
    read(query, rows);
    return rows;
  }
  const DefaultFloatEnvironment environment;
  const std::int64_t count = query.range.end - query.range.first;
  const Slice own{query.range.first + count * query.part / query.parts,
                  query.range.first + count * (query.part + 1) / query.parts};
  try {
    rows.columns = columns_for(*this, query);
    read_slices(*this, plan_overview(*this, own), {}, rows);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::damaged) throw;
    // These very rows, since the other parts may find theirs intact.
    TableQuery same = query;
    same.range = {own.first, own.end};
    same.part = 0;
    same.parts = 1;
    read(same, rows);
  }
  return rows;
}

}  // namespace wavepatch
