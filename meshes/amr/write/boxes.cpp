#include "meshes/amr/write/boxes.hpp"

#include <algorithm>
#include <tuple>

#include "wavepatch/support/amr.hpp"
#include "wavepatch/support/boxes.hpp"
#include "wavepatch/support/limits.hpp"
#include "writer/declare/declare_field.hpp"

namespace wavepatch::detail {
namespace {

struct HeldBox {
  Box cells;
  std::int32_t refinement = 0;
  std::int32_t rank = 0;

  friend bool operator==(const HeldBox&, const HeldBox&) = default;
};

bool is_before(const HeldBox& a, const HeldBox& b) {
  if (a.refinement != b.refinement) return a.refinement < b.refinement;
  if (a.cells.lo != b.cells.lo) return in_row_order(a.cells, b.cells);
  return std::tie(a.cells.hi, a.rank) < std::tie(b.cells.hi, b.rank);
}

std::string describe_box(const Box& box, int refinement) {
  return concat("the box ", box, " of refinement ", refinement);
}

/// Sorted, and without the empty ones.
std::vector<HeldBox> checked_cells(const OutputAmrField& field, const AmrGeometry& geometry) {
  if (geometry.dimensions == 2 && field.nodal[2]) reject("a 2D mesh has no nodal z axis");
  FieldInfo info = declared_field(declare_field(field.name, field.type, field.options)).info;
  std::vector<HeldBox> boxes;
  for (const auto& [refinement, given] : field.boxes) {
    const Box& box = given.box;
    in_context([&] { return concat("the box ", box); },
               [&, r = refinement] { check_refinement(geometry, r); });
    if (box.hi[0] < box.lo[0] || box.hi[1] < box.lo[1] || box.hi[2] < box.lo[2]) {
      reject(describe_box(box, refinement), " ends before it starts");
    }
    if (box.empty()) continue;
    const Box domain = samples_on(geometry.domain_at(refinement), field.nodal);
    if (!domain.contains(box))
      reject(describe_box(box, refinement), " is not inside the domain, ", domain);
    const Box cells = cells_under(box, field.nodal);
    if (cells.empty())
      reject(describe_box(box, refinement), " needs two samples along each nodal axis");
    if (real_volume(cells) > kMostAmrCells)
      reject(describe_box(box, refinement), " passes the limit of ", kMostAmrCells, " cells");
    if (!given.source || given.type != field.type)
      checked_views(info, given.type, given.pointers, box, given.memory);
    boxes.push_back({cells, refinement});
  }
  std::ranges::sort(boxes, is_before);
  if (const auto twice = std::ranges::adjacent_find(boxes); twice != boxes.end()) {
    reject(describe_box(samples_on(twice->cells, field.nodal), twice->refinement),
           " is added twice");
  }
  return boxes;
}

void check_overlaps(const BoxList& boxes, std::span<const HeldBox> held, std::size_t mine) {
  for (const std::int64_t other : boxes.meeting(boxes[mine])) {
    if (static_cast<std::size_t>(other) == mine) continue;
    reject("in refinement ", held[mine].refinement, ", the box ", boxes[mine], " of rank ",
           held[mine].rank, " and the box ", boxes[other], " of rank ", held[other].rank,
           " both hold the cells ", boxes[mine].intersection(boxes[other]),
           "; leave ghost layers out of a box, and name the nodal axes of a field that is not on "
           "the cells");
  }
}

/// Some cells of `region` that are in none of the boxes; empty if there are none.
Box first_gap(const Box& region, const BoxList& boxes) {
  const std::vector<Box> gaps = cover_of(region, boxes.within(region)).uncovered;
  return gaps.empty() ? Box{} : gaps[0];
}

void check_nesting(const Box& box, int refinement, const Index3& ratio, const BoxList& siblings,
                   const BoxList& parents) {
  const Box under = coarsened(box, ratio);
  if (const Box gap = first_gap(under, parents); !gap.empty()) {
    reject(describe_box(box, refinement), " lies over the cells ", gap, " of refinement ",
           refinement - 1, ", which are in no box");
  }
  if (refined(under, ratio) == box) return;
  if (const Box gap = first_gap(refined(under, ratio), siblings); !gap.empty()) {
    reject(describe_box(box, refinement), " covers only a part of the cells ",
           coarsened(gap, ratio), " of refinement ", refinement - 1, ", since the ratio is ",
           ratio);
  }
}

}  // namespace

std::vector<std::vector<Box>> own_cells(const OutputAmr& mesh) {
  std::vector<HeldBox> all;
  std::vector<std::vector<HeldBox>> by_field;
  for (const OutputAmrField& field : mesh.fields) {
    by_field.push_back(in_context([&] { return describe_field({}, field.name); },
                                  [&] { return checked_cells(field, mesh.geometry); }));
    std::vector<HeldBox> both;
    std::ranges::set_union(all, by_field.back(), std::back_inserter(both), is_before);
    all = std::move(both);
  }
  for (std::size_t f = 0; f < by_field.size(); ++f) {
    const auto lacking = std::ranges::mismatch(all, by_field[f]).in1;
    if (lacking == all.end() || mesh.fields[f].options.allow_gaps) continue;
    reject(describe_field({}, mesh.fields[f].name), " has no box on the cells ", lacking->cells,
           " of refinement ", lacking->refinement,
           ", but another field has; give all fields the same boxes, or set allow_gaps");
  }

  std::vector<std::vector<Box>> cells(mesh.geometry.refinements());
  for (const HeldBox& box : all) cells[box.refinement].push_back(box.cells);
  return cells;
}

void check_domain_filled(const OutputAmr& mesh, const BoxList& coarsest) {
  const auto allows_gaps = [](const OutputAmrField& field) { return field.options.allow_gaps; };
  if (mesh.allow_gaps || std::ranges::any_of(mesh.fields, allows_gaps) ||
      real_volume(mesh.geometry.domain) == static_cast<double>(coarsest.volume())) {
    return;
  }
  reject("no box of refinement 0 holds the cells ", first_gap(mesh.geometry.domain, coarsest),
         "; if the domain is meant to have holes, set allow_gaps");
}

std::vector<BoxList> gather_cells(const Ranks& ranks, const AmrGeometry& geometry,
                                  const std::vector<std::vector<Box>>& own) {
  Bytes mine;
  for (int r = 0; r < std::ssize(own); ++r) {
    for (const Box& box : own[r]) put(mine, HeldBox{box, r, ranks.rank()});
  }
  const Bytes gathered = ranks.concatenate(mine, true);

  std::vector<std::vector<HeldBox>> held(geometry.refinements());
  for (ByteReader in(gathered); !in.done();) {
    const auto box = in.get<HeldBox>();
    held[box.refinement].push_back(box);
  }
  if (held[0].empty()) reject("no rank has a box of refinement 0");
  std::vector<BoxList> lists;
  for (int r = 0; r < geometry.refinements(); ++r) {
    std::ranges::sort(held[r], is_before);
    std::vector<Box> boxes;
    double cells = 0;
    for (const HeldBox& box : held[r]) cells += real_volume(boxes.emplace_back(box.cells));
    if (boxes.size() > kMostListedBoxes || cells > kMostAmrCells) {
      reject("refinement ", r, " has ", boxes.size(), " boxes with ", cells,
             " cells; the limits are ", kMostListedBoxes, " and ", kMostAmrCells);
    }
    lists.emplace_back(std::move(boxes));
    // Each rank checks its own, so that this takes less time the more ranks there are.
    for (std::size_t i = 0; i < held[r].size(); ++i) {
      if (held[r][i].rank != ranks.rank()) continue;
      check_overlaps(lists[r], held[r], i);
      if (r > 0) check_nesting(lists[r][i], r, geometry.ratios[r - 1], lists[r], lists[r - 1]);
    }
  }
  return lists;
}

}  // namespace wavepatch::detail
