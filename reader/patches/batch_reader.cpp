#include "reader/patches/batch_reader.hpp"

#include <bit>

#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/parallel.hpp"

namespace wavepatch::detail {
namespace {

/// How one patch gets its stored levels.
struct Route {
  /// By level; null where the cache has nothing.
  std::vector<PatchCache::Level> cached;
  /// Bit k is set if level k has to be decoded.
  unsigned to_decode = 0;
};

class BatchReader {
 public:
  BatchReader(const StoredField& field, PatchCache* cache, const Placer& place,
              Workspace& workspace)
      : field_(field),
        cache_(cache),
        place_(place),
        workspace_(workspace),
        base_level_(field.array().base_level),
        shape_(shape_of(field.info(), base_level_)) {
    workspace_.levels.resize(
        std::max<std::size_t>(workspace_.levels.size(), field.grid().max_level() + 1));
    for (DecodedLevel& level : workspace_.levels) level.components.resize(field.info().components);
  }

  /// Holds `decoder` while it decodes, but not while it reads.
  void run(const Batch& batch, const LevelVisitor& visit, std::mutex& decoder) {
    std::vector<Route> routes;
    routes.reserve(batch.patches.size());
    for (const PatchRequest& request : batch.patches) routes.push_back(route_for(request));
    const std::vector<ByteSpan> chunks = read_chunks(batch, routes);
    const std::lock_guard lock(decoder);
    const ByteSpan* next_chunk = chunks.data();
    const PatchGrid patches = field_.patches();
    examining(field_.part().context().storage, field_.part().file(batch.file).name(), [&] {
      for (std::size_t i = 0; i < routes.size(); ++i) {
        check_interruption();
        shape_.size = patches.box(batch.patches[i].patch).size();
        deliver(batch.patches[i], std::move(routes[i]), next_chunk, visit);
      }
    });
    field_.part().context().chunks_decoded += chunks.size();
  }

 private:
  [[nodiscard]] PatchCache::Key key(const PatchRequest& request, int level) const {
    return {field_.part().identity(), field_.array_number(), field_.number(), request.patch, level};
  }

  [[nodiscard]] Route route_for(const PatchRequest& request) const {
    Route route{std::vector<PatchCache::Level>(base_level_ + 1)};
    bool finer_needs_it = false;
    for (int level = 0; level <= base_level_; ++level) {
      const unsigned from_here = request.levels >> level;
      if (!finer_needs_it && (level == base_level_ ? from_here : from_here & 1) == 0) continue;
      if (cache_ != nullptr) route.cached[level] = cache_->find(key(request, level));
      finer_needs_it = !route.cached[level];
      if (finer_needs_it) route.to_decode |= 1U << level;
    }
    return route;
  }

  /// By patch, and then from coarse to fine.
  std::vector<ByteSpan> read_chunks(const Batch& batch, const std::vector<Route>& routes) {
    unsigned levels = 0;
    for (const Route& route : routes) levels |= route.to_decode;
    if (levels == 0) return {};
    const auto index = field_.places(batch.file, *batch.run, std::countr_zero(levels));
    std::vector<ChunkPlace> places;
    for (std::size_t i = 0; i < routes.size(); ++i) {
      for (int level = base_level_; level >= 0; --level) {
        if ((routes[i].to_decode >> level & 1) == 0) continue;
        places.push_back((*index[level])[batch.patches[i].in_run]);
      }
    }
    return field_.part().file(batch.file).read_chunks(places, workspace_.chunks);
  }

  void deliver(const PatchRequest& request, Route route, const ByteSpan*& next_chunk,
               const LevelVisitor& visit) {
    const DecodedLevel* current = nullptr;
    for (int level = base_level_; level >= 0; --level) {
      if ((route.to_decode >> level & 1) == 0) {
        current = route.cached[level].get();
      } else if (cache_ == nullptr) {
        const bool placed =
            place_ && level < base_level_ && level == std::countr_zero(request.levels);
        const auto destinations = placed ? place_(request, level) : std::vector<Destination>();
        decode_level(shape_, *next_chunk++, current, workspace_.levels[level], workspace_.scratch,
                     destinations);
        if (!destinations.empty()) return;
        current = &workspace_.levels[level];
      } else {
        auto kept = std::make_shared<DecodedLevel>();
        kept->components.resize(field_.info().components);
        decode_level(shape_, *next_chunk++, current, *kept, workspace_.scratch);
        current = kept.get();
        cache_->insert(key(request, level), route.cached[level] = std::move(kept));
      }
      if (level == base_level_) deliver_above_base(request, current, visit);
      if ((request.levels >> level & 1) != 0) visit(request, *current);
    }
  }

  void deliver_above_base(const PatchRequest& request, const DecodedLevel* finer,
                          const LevelVisitor& visit) {
    for (int level = base_level_ + 1; request.levels >> level != 0; ++level) {
      coarsen_level(shape_, *finer, workspace_.levels[level], workspace_.scratch);
      finer = &workspace_.levels[level];
      if ((request.levels >> level & 1) != 0) visit(request, *finer);
    }
  }

  const StoredField& field_;
  PatchCache* cache_;
  const Placer& place_;
  Workspace& workspace_;
  int base_level_;
  PatchShape shape_;
};

}  // namespace

void read_batch(const StoredField& field, const Batch& batch, PatchCache* cache,
                const LevelVisitor& visit) {
  read_batches(field, {&batch, 1}, cache, visit);
}

void read_batches(const StoredField& field, std::span<const Batch> batches, PatchCache* cache,
                  const LevelVisitor& visit, const Placer& place) {
  ReadContext& context = field.part().context();
  // More threads may wait for a server than the caller lets decode.
  std::vector<std::mutex> decoders(std::min<std::size_t>(context.threads, batches.size()));
  parallel_for(batches.size(), context.reading_threads(), [&](std::size_t i, int worker) {
    context.workspaces.lend([&](Workspace& workspace) {
      BatchReader(field, cache, place, workspace)
          .run(batches[i], visit, decoders[worker % decoders.size()]);
    });
  });
}

}  // namespace wavepatch::detail
