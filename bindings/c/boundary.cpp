#include "bindings/c/boundary.hpp"

#include "wavepatch/support/names.hpp"

namespace wavepatch::bindings {
namespace {

static_assert(static_cast<int>(ErrorKind::busy) + 1 == WAVEPATCH_BUSY);
static_assert(static_cast<int>(Type::float64) == WAVEPATCH_FLOAT64);
static_assert(static_cast<int>(Centering::cell) == WAVEPATCH_CELL);

// Programs that are already compiled have these sizes. A new member comes out of `reserved`.
static_assert(sizeof(void*) != 8 ||
              (sizeof(wavepatch_value) == 32 && sizeof(wavepatch_memory) == 208 &&
               sizeof(wavepatch_geometry) == 232 && sizeof(wavepatch_read_options) == 160 &&
               sizeof(wavepatch_dataset_info) == 152 && sizeof(wavepatch_step_info) == 160 &&
               sizeof(wavepatch_field_info) == 504 && sizeof(wavepatch_particle_set_info) == 160 &&
               sizeof(wavepatch_filter) == 232 && sizeof(wavepatch_query) == 232 &&
               sizeof(wavepatch_amr_geometry) == 248 && sizeof(wavepatch_amr_info) == 400 &&
               sizeof(wavepatch_amr_region) == 208 && sizeof(wavepatch_piece) == 392 &&
               sizeof(wavepatch_unstructured_options) == 152 &&
               sizeof(wavepatch_curvilinear_info) == 152 && sizeof(wavepatch_block_info) == 176 &&
               sizeof(wavepatch_unstructured_info) == 320 && sizeof(wavepatch_cell_query) == 216 &&
               sizeof(wavepatch_variable_info) == 176));

wavepatch_status report(ErrorKind kind, const char* text) noexcept {
  wavepatch_internal_set_message(text);
  return static_cast<wavepatch_status>(static_cast<int>(kind) + 1);
}

}  // namespace

wavepatch_status report_exception() noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(error.kind(), error.what());
  } catch (const std::bad_alloc&) {
    return report(ErrorKind::out_of_memory, "out of memory");
  } catch (const std::exception& error) {
    return report(ErrorKind::io, error.what());
  } catch (...) {
    return report(ErrorKind::io, "an exception of unknown type");
  }
}

bool is_complex(wavepatch_type type) {
  return type == WAVEPATCH_COMPLEX64 || type == WAVEPATCH_COMPLEX128;
}

Type from_c(wavepatch_type type) {
  if (is_complex(type)) return type == WAVEPATCH_COMPLEX64 ? Type::float32 : Type::float64;
  const auto converted = static_cast<Type>(type);
  if (!detail::is_valid(converted)) reject(static_cast<int>(type), " is not a sample type");
  return converted;
}

Box from_c(const wavepatch_box& box) {
  return {std::to_array(box.lo), std::to_array(box.hi)};
}

Memory from_c(const wavepatch_memory* memory) {
  if (memory == nullptr) return {};
  check_reserved(*memory, "wavepatch_memory");
  Memory converted{.planar = memory->planar != 0};
  if (const Box array = from_c(memory->array); array != Box{}) converted.array = array;
  if (const Index3 strides = std::to_array(memory->strides); strides != Index3{}) {
    converted.strides = strides;
  }
  return converted;
}

Number to_number(const wavepatch_value& value) {
  if (value.kind == WAVEPATCH_REAL) return value.real;
  if (value.kind == WAVEPATCH_INTEGER) return value.integer;
  if (value.kind == WAVEPATCH_UNSIGNED) return static_cast<std::uint64_t>(value.integer);
  if (value.kind == WAVEPATCH_TEXT) reject(quote(optional_text(value.text)), " is not a number");
  if (value.kind >= WAVEPATCH_TEXT_LIST && value.kind <= WAVEPATCH_INTEGER_LIST)
    reject("only an attribute can be a list");
  reject("the value is neither text nor a number");
}

wavepatch_box to_c(const Box& box) {
  return {{box.lo[0], box.lo[1], box.lo[2]}, {box.hi[0], box.hi[1], box.hi[2]}};
}

wavepatch_value to_c(const Number& number) {
  if (const auto* real = std::get_if<double>(&number)) return wavepatch_real(*real);
  const auto* integer = std::get_if<std::int64_t>(&number);
  wavepatch_value value = integer != nullptr ? wavepatch_integer(*integer)
                                             : wavepatch_unsigned(std::get<std::uint64_t>(number));
  value.real = std::visit([](auto held) { return static_cast<double>(held); }, number);
  return value;
}

}  // namespace wavepatch::bindings

using namespace wavepatch;
using namespace wavepatch::bindings;

wavepatch_value wavepatch_text(const char* text) {
  return {WAVEPATCH_TEXT, text, 0, 0};
}
wavepatch_value wavepatch_real(double real) {
  return {WAVEPATCH_REAL, nullptr, real, 0};
}
wavepatch_value wavepatch_integer(int64_t integer) {
  return {WAVEPATCH_INTEGER, nullptr, 0, integer};
}
wavepatch_value wavepatch_unsigned(uint64_t integer) {
  return {WAVEPATCH_UNSIGNED, nullptr, 0, static_cast<int64_t>(integer)};
}

wavepatch_box wavepatch_grown(wavepatch_box box, int64_t x, int64_t y, int64_t z) {
  return to_c(from_c(box).grown({x, y, z}));
}
wavepatch_box wavepatch_at_level(wavepatch_box box, int level) {
  return to_c(from_c(box).at_level(std::clamp(level, 0, 62)));
}
