#include "writer/adapt/overlaps.hpp"

#include <cmath>

#include "wavepatch/adapt/boxes.hpp"
#include "wavepatch/support/strided_view.hpp"
#include "writer/adapt/faces.hpp"
#include "writer/ranks/messages.hpp"

namespace wavepatch::adapt {
namespace {

using namespace detail;

constexpr std::int64_t kBytesPerOffer = 1 << 22;

/// One piece's samples for another. The flags follow, and then each array's shape and components.
struct OfferHeader {
  /// The supplier, among its rank's pieces. The box counts from its first point.
  std::uint64_t piece;
  Box box;
  Centering centering;
  std::int32_t is_face;
};

ConstView component_of(const Samples& samples, int component) {
  return {static_cast<const std::byte*>(samples.pointers[component]), {}, samples.strides};
}

void put_samples(Bytes& bytes, const ConstView& from, const Box& box, std::size_t width) {
  const std::size_t start = bytes.size();
  bytes.resize(start + box.volume() * width);
  if (from.first != nullptr) copy_box(from, packed_view(&bytes[start], box, width), box, width);
}

/// VTK's filters number the pieces, or the points within each, in these. Neighbours differ by
/// design.
bool labels_a_piece(const std::string& array) {
  return array == "ProcessId" || array == "PointProcessIds" || array == "PointIds";
}

/// Appends offers to `by_rank`.
void make_offers(const GridPiece& piece, const OwnPiece& own, Centering centering,
                 const StepRequest& request, std::map<int, std::vector<Bytes>>& by_rank) {
  std::map<ArrayShape, Samples> arrays = piece.arrays;
  std::erase_if(arrays, [&](const auto& entry) {
    return entry.first.centering != centering || !request.wants(entry.first.name);
  });
  if (arrays.empty()) return;
  std::int64_t width = 1;
  for (const auto& entry : arrays) {
    width += entry.first.components * static_cast<std::int64_t>(size_of(entry.first.type));
  }
  const ConstView flags = packed_view(
      reinterpret_cast<const std::byte*>(piece.ghosts[static_cast<int>(centering)].get()),
      piece.shape.geometry.extent(centering), 1);
  for (const Overlap& overlap : own.shares[static_cast<int>(centering)].overlaps) {
    for_each_part(overlap.box, kBytesPerOffer / width, [&](const Box& part) {
      Bytes& bytes = by_rank[overlap.rank].emplace_back();
      put(bytes, OfferHeader{overlap.index, counted_from(part, overlap.first_point), centering,
                             overlap.is_face ? 1 : 0});
      const Box mine = counted_from(part, own.first_point);
      put_samples(bytes, flags, mine, 1);
      put(bytes, arrays.size());
      for (const auto& [array, samples] : arrays) {
        put_array(bytes, array);
        for (int c = 0; c < array.components; ++c) {
          put_samples(bytes, component_of(samples, c), mine, size_of(array.type));
        }
      }
    });
  }
}

/// Lower is better.
enum Standing : std::uint8_t { kVisible, kHidden, kGhost };

Standing standing_of(std::uint8_t flags, Centering centering) {
  if ((flags & kDuplicate) != 0) return kGhost;
  return (flags & hidden_flags(centering)) != 0 ? kHidden : kVisible;
}

/// This rank's pieces, as they take in offers.
class Suppliers {
 public:
  explicit Suppliers(std::vector<GridPiece>& pieces) : pieces_(pieces) {}

  void consider(ByteSpan offer) {
    ByteReader in(offer);
    const auto header = in.get<OfferHeader>();
    const std::vector<Action> actions = merge_flags(header, in.take(header.box.volume()));
    for (auto left = in.get<std::size_t>(); left > 0; --left) {
      const ArrayShape array = get_array(in);
      for (int c = 0; c < array.components; ++c) {
        const ByteSpan values = in.take(header.box.volume() * size_of(array.type));
        if (!pieces_[header.piece].arrays.contains(array)) continue;
        with_type(array.type, [&]<class T>(T /*zero*/) {
          merge_values<T>(header, actions, array, c, values.data());
        });
      }
    }
  }

  [[nodiscard]] const Mismatches& face_mismatches() const { return face_mismatches_; }

 private:
  enum class Action : std::uint8_t { keep, compare, take };

  std::vector<Action> merge_flags(const OfferHeader& header, ByteSpan offered) {
    GridPiece& piece = pieces_[header.piece];
    const Box all = piece.shape.geometry.extent(header.centering);
    std::shared_ptr<const std::uint8_t>& flags = piece.ghosts[static_cast<int>(header.centering)];
    std::vector<Action> actions;
    for_each_index(header.box, [&](const Index3& index) {
      const auto theirs = static_cast<std::uint8_t>(offered[actions.size()]);
      const std::int64_t place = place_of(index, all.hi);
      const Standing own = standing_of(flags ? flags.get()[place] : 0, header.centering);
      const Standing other = standing_of(theirs, header.centering);
      const bool contested = own == kVisible && other == kVisible;
      actions.push_back(other < own ? Action::take : contested ? Action::compare : Action::keep);
      if (other >= own) return;
      auto& copy = flag_copies_[{header.piece, header.centering}];
      if (!copy) {
        copy = std::make_shared<std::vector<std::uint8_t>>(flags.get(), flags.get() + all.volume());
        flags = {copy, copy->data()};
      }
      (*copy)[place] = theirs;
    });
    return actions;
  }

  template <class T>
  void merge_values(const OfferHeader& header, const std::vector<Action>& actions,
                    const ArrayShape& array, int component, const std::byte* offered) {
    const Samples& samples = pieces_[header.piece].arrays.at(array);
    std::size_t next = 0;
    for_each_index(header.box, [&](const Index3& index) {
      const std::size_t i = next++;
      if (actions[i] == Action::keep) return;
      const T theirs = load<T>(offered + i * sizeof(T));
      const T own = load<T>(component_of(samples, component).at(index));
      if (bits_of(theirs) == bits_of(own)) return;
      if (actions[i] == Action::take) {
        std::memcpy(writable(header.piece, array, component).at(index), &theirs, sizeof theirs);
      } else if (theirs != own && !(std::isnan(theirs) && std::isnan(own))) {
        note_mismatch(header, array, component, index, own, theirs);
      }
    });
  }

  template <class T>
  void note_mismatch(const OfferHeader& header, const ArrayShape& array, int component,
                     const Index3& index, T own, T theirs) {
    if (header.is_face != 0 && labels_a_piece(array.name)) return;
    const auto message = [&] {
      const Geometry& geometry = pieces_[header.piece].shape.geometry;
      return concat("pieces overlap and differ: ", quote(array.name), " is both ", +own, " and ",
                    +theirs, " in the ", array.centering, " at (", geometry.coordinate(0, index[0]),
                    ", ", geometry.coordinate(1, index[1]), ", ", geometry.coordinate(2, index[2]),
                    "); flag the ghost layers in a ", array.centering, " field named ", kGhostArray,
                    ", or choose the fields without this one");
    };
    const double gap = std::abs(static_cast<double>(own) - static_cast<double>(theirs));
    if (header.is_face == 0 || !is_float(array.type) || !std::isfinite(gap)) reject(message());
    if (gap <= round_off(array.type, static_cast<double>(own))) return;
    Mismatch& widest = face_mismatches_[{header.piece, array, component}];
    if (gap > widest.gap) widest = {gap, message(), widest.fraction};
    const double size = std::abs(static_cast<double>(own));
    widest.fraction = std::max(widest.fraction, gap < size ? gap / size : 1);
  }

  /// The caller's own arrays are never changed.
  View writable(std::size_t piece, const ArrayShape& array, int component) {
    const Box all = pieces_[piece].shape.geometry.extent(array.centering);
    const std::size_t width = size_of(array.type);
    std::shared_ptr<Bytes>& copy = array_copies_[{piece, array}];
    if (!copy) {
      Samples& samples = pieces_[piece].arrays.at(array);
      copy = std::make_shared<Bytes>();
      copy->reserve(array.components * all.volume() * width);
      for (int c = 0; c < array.components; ++c) {
        put_samples(*copy, component_of(samples, c), all, width);
      }
      samples = {{}, packed_strides(all.hi, width), copy};
      for (int c = 0; c < array.components; ++c) {
        samples.pointers.push_back(copy->data() + c * all.volume() * width);
      }
    }
    return packed_view(copy->data() + component * all.volume() * width, all, width);
  }

  std::vector<GridPiece>& pieces_;
  Mismatches face_mismatches_;
  std::map<std::pair<std::size_t, Centering>, std::shared_ptr<std::vector<std::uint8_t>>>
      flag_copies_;
  std::map<std::pair<std::size_t, ArrayShape>, std::shared_ptr<Bytes>> array_copies_;
};

}  // namespace

void settle_overlaps(const Ranks& ranks, const std::vector<AssembledGrid>& grids,
                     const StepRequest& request, std::vector<GridPiece>& pieces) {
  std::map<int, std::vector<Bytes>> offers;
  std::vector<std::uint64_t> counts;
  double longest = 0;
  ranks.all_do([&] {
    for (const AssembledGrid& grid : grids) {
      for (const OwnPiece& own : grid.own) {
        make_offers(pieces[own.index], own, Centering::point, request, offers);
        make_offers(pieces[own.index], own, Centering::cell, request, offers);
      }
    }
    counts.resize(ranks.size());
    for (const auto& [rank, list] : offers) {
      counts[rank] = list.size();
      for (const Bytes& offer : list)
        longest = std::max(longest, static_cast<double>(offer.size()));
    }
  });
  ranks.max({&longest, 1});
  if (longest == 0) return;
  Bytes received;
  ranks.all_do([&] { received.resize(ranks.size() > 1 ? static_cast<std::size_t>(longest) : 0); });
  ranks.all_to_all(counts);

  Messages outgoing(ranks);
  Messages incoming(ranks);
  for (const auto& [rank, list] : offers) {
    if (rank == ranks.rank()) continue;
    for (const Bytes& offer : list) outgoing.send(offer, rank);
  }
  // In the order of the ranks, so that the outcome does not depend on timing. A rank that has
  // failed goes on receiving, since the senders wait for it.
  Suppliers suppliers(pieces);
  Failure failure;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    for (std::size_t i = 0; i < counts[rank]; ++i) {
      if (rank != ranks.rank()) {
        incoming.receive(received, rank);
        incoming.wait_for_all();
      }
      failure.guard([&] { suppliers.consider(rank == ranks.rank() ? offers[rank][i] : received); });
    }
  }
  outgoing.wait_for_all();
  ranks.agree(failure);
  check_faces(ranks, grids, request, pieces, suppliers.face_mismatches());
}

}  // namespace wavepatch::adapt
