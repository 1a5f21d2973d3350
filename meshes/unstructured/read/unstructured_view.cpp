#include "meshes/unstructured/kind.hpp"
#include "meshes/unstructured/read/chunk_plan.hpp"
#include "meshes/unstructured/read/piece_reader.hpp"
#include "reader/view/mesh_view.hpp"
#include "reader/view/samples.hpp"
#include "reader/view/visibility.hpp"
#include "wavepatch/support/float_environment.hpp"

namespace wavepatch::detail {
namespace {

CellQuery query_for(const StoredMesh& mesh, const view::Content& content) {
  CellQuery query{.fields = content.fields};
  query.fields.push_back(mesh.info().fields[0].name);
  return query;
}

/// The picture of an unstructured mesh is one block, in which each chunk is either coarse or full.
/// While only the outer surface is seen, it has nothing else.
class UnstructuredView final : public MeshView {
 public:
  UnstructuredView(const Step& step, view::Content content)
      : content_(std::move(content)),
        owner_(step.unstructured(content_.mesh)),
        mesh_(StoredMesh::of(owner_)),
        selection_(mesh_, query_for(mesh_, content_)),
        fields_(shown_fields(selection_.fields(), content_)),
        planner_(mesh_, fields_) {}

  [[nodiscard]] const std::vector<FieldInfo>& fields() const override { return fields_; }
  [[nodiscard]] const UnstructuredInfo* unstructured() const override { return &mesh_.info(); }
  [[nodiscard]] double surface_size() const override {
    return static_cast<double>(mesh_.info().cells);
  }

  void read_first_picture(const view::Focus& focus, const view::Piece& piece) override {
    const bool has_pictures = mesh_.has_pictures();
    next_ =
        read({std::vector<bool>(mesh_.summaries().size(), !has_pictures), has_pictures ? 0.0 : 1},
             planner_.needs_only_surface(focus), planner_.needs_surface_too(focus), piece, {});
  }

  void read_pass(const view::Focus& focus, const view::Piece& piece) override {
    ChunkRefinement refinement = planner_.next_pass(focus, shown_.is_full);
    next_ = shown_;
    if (refinement.is_full != shown_.is_full)
      next_ = read(refinement, shown_.picture.is_surface, !shown_.picture.surface.empty(), piece,
                   shown_.chunks);
    next_.picture.fraction_done = refinement.fraction_done;
    next_.picture.limited_by_budget = refinement.limited_by_budget;
  }

  bool show() override {
    const bool changed = next_.is_full != shown_.is_full;
    shown_ = std::exchange(next_, {});
    return changed;
  }

  [[nodiscard]] const view::Picture& picture() const override { return shown_.picture; }
  [[nodiscard]] bool suits(const view::Focus& focus) const override {
    return shown_.picture.is_surface == planner_.needs_only_surface(focus) &&
           shown_.picture.surface.empty() != planner_.needs_surface_too(focus);
  }
  [[nodiscard]] bool is_sharp(const view::Focus& focus) const override {
    return !mesh_.has_pictures() ||
           std::ranges::equal(planner_.coarse_pixels(focus), shown_.is_full,
                              [](double pixels, bool is_full) { return is_full || pixels <= 1; });
  }
  [[nodiscard]] bool is_sharp(const view::Focus& /*focus*/,
                              const view::Measurement& /*shown*/) const override {
    return true;
  }

  [[nodiscard]] Planned plan(const view::Measurement& measurement) const override {
    const std::vector<ChunkSummary>& summaries = mesh_.summaries();
    std::vector<std::int64_t> chunks;
    for (std::int64_t chunk = 0; chunk < std::ssize(summaries); ++chunk) {
      if (!measurement.places || is_at(*measurement.places, reach_of(summaries[chunk])))
        chunks.push_back(chunk);
    }
    const PieceReader reader(mesh_, std::move(chunks),
                             {.part = measurement.piece.index,
                              .parts = measurement.piece.count,
                              .ghost_layers = measurement.places ? 0 : measurement.ghost_layers});
    double bytes = 0;
    for (const std::int64_t chunk : reader.own_chunks())
      bytes += planner_.bytes_of(chunk, Detail::cells);
    // So that whatever takes the pieces can join them again.
    const bool needs_ids =
        measurement.piece.count > 1 && !measurement.places && mesh_.info().point_id_name.empty();
    // The chunks take about half as much again, until they are joined.
    return {1.5 * bytes, [this, reader, needs_ids] {
              const DefaultFloatEnvironment environment;
              MeshPiece piece = reader.read(selection_);
              if (needs_ids) piece.point_ids = piece.point_numbers;
              return std::vector{to_block(std::move(piece))};
            }};
  }

  [[nodiscard]] Planned plan_picture_exact_at(const view::Places& places,
                                              const view::Focus& /*focus*/,
                                              const view::Piece& piece) const override {
    const std::vector<ChunkSummary>& summaries = mesh_.summaries();
    // The surface is seen too, so a chunk that it has in full stays so.
    std::vector<bool> is_full = shown_.is_full;
    is_full.resize(summaries.size(), !mesh_.has_pictures());
    double bytes = 0;
    for (std::int64_t chunk = 0; chunk < std::ssize(summaries); ++chunk) {
      if (is_at(places, reach_of(summaries[chunk]))) is_full[chunk] = true;
      bytes += planner_.bytes_of(chunk, planner_.detail_of(chunk, false, is_full[chunk]));
    }
    return {bytes / piece.count, [this, is_full, piece] {
              State state{.is_full = is_full};
              return std::vector{read_block(false, piece, shown_.chunks, state)};
            }};
  }

 private:
  using Loaded = std::map<std::pair<Detail, std::int64_t>, ChunkPtr>;
  struct State {
    view::Picture picture{};
    std::vector<bool> is_full{};
    /// This piece's.
    Loaded chunks{};
  };

  [[nodiscard]] view::Block to_block(MeshPiece read) const {
    const auto piece = std::make_shared<MeshPiece>(std::move(read));
    view::Block block{.geometry = {.points = {piece->points, 1, 1}}, .piece = piece};
    for (std::size_t f = 0; f < fields_.size(); ++f) {
      const FieldInfo& field = selection_.fields()[f];
      const auto bytes = std::make_shared<Bytes>(std::move(piece->columns[f].bytes));
      convert_samples(block.arrays.emplace_back(bytes, bytes->data()),
                      static_cast<std::int64_t>(bytes->size() / tuple_bytes(field)), field,
                      content_);
    }
    piece->columns.clear();
    return block;
  }

  /// Adds the chunks to those of `state`.
  view::Block read_block(bool is_surface, const view::Piece& piece, const Loaded& known,
                         State& state) const {
    const DefaultFloatEnvironment environment;
    const std::int64_t count = std::ssize(state.is_full);
    Loaded chunks;
    std::map<Detail, std::vector<std::int64_t>> missing;
    // A fixed share, so that a process keeps its chunks from pass to pass.
    for (std::int64_t chunk = count * piece.index / piece.count;
         chunk < count * (piece.index + 1) / piece.count; ++chunk) {
      const Detail detail = planner_.detail_of(chunk, is_surface, state.is_full[chunk]);
      if (mesh_.summaries()[chunk].size(detail).cells == 0) continue;
      state.picture.bytes += 2 * planner_.bytes_of(chunk, detail);
      const auto found = known.find({detail, chunk});
      found != known.end() ? void(chunks.insert(*found)) : missing[detail].push_back(chunk);
    }
    for (const auto& [detail, numbers] : missing) {
      auto number = numbers.begin();
      for (ChunkPtr& chunk : mesh_.load(detail, numbers, selection_.fields_to_load()))
        chunks[{detail, *number++}] = std::move(chunk);
    }
    std::vector<TakenChunk> taken;
    for (const auto& entry : chunks) taken.emplace_back(entry.second);
    state.chunks.merge(chunks);
    return to_block(assemble(taken, {selection_.fields(), false}));
  }

  [[nodiscard]] State read(const ChunkRefinement& refinement, bool is_surface, bool has_surface_too,
                           const view::Piece& piece, const Loaded& known) const {
    State state{.is_full = refinement.is_full};
    state.picture.blocks = {read_block(is_surface, piece, known, state)};
    if (has_surface_too) state.picture.surface = {read_block(true, piece, known, state)};
    state.picture.fraction_done = refinement.fraction_done;
    state.picture.full_chunks = std::ranges::count(state.is_full, true);
    state.picture.is_surface = is_surface;
    return state;
  }

  view::Content content_;
  UnstructuredMesh owner_;
  const StoredMesh& mesh_;
  CellSelection selection_;
  std::vector<FieldInfo> fields_;
  ChunkPlanner planner_;
  State shown_;
  State next_;
};

}  // namespace

std::unique_ptr<MeshView> UnstructuredKind::view(const Step& step, const view::Content& content) {
  return std::make_unique<UnstructuredView>(step, content);
}

}  // namespace wavepatch::detail
