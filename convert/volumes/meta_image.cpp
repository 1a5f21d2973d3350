#include "convert/arrays/text_header.hpp"
#include "convert/volumes/volume.hpp"

namespace wavepatch::convert {
namespace {

using namespace detail;

Type meta_image_type(const std::string& name) {
  using enum Type;
  // MetaImage's long has 32 bits on every system.
  const std::map<std::string, Type> types{
      {"met_char", int8},         {"met_uchar", uint8},   {"met_short", int16},
      {"met_ushort", uint16},     {"met_int", int32},     {"met_uint", uint32},
      {"met_long", int32},        {"met_ulong", uint32},  {"met_long_long", int64},
      {"met_ulong_long", uint64}, {"met_float", float32}, {"met_double", float64}};
  std::string plain = lower_case(name);
  if (plain.ends_with("_array")) plain.resize(plain.rfind('_'));
  if (!types.contains(plain)) reject("the ElementType ", quote(name), " is not known");
  return types.at(plain);
}

bool meta_flag(const TextHeader& header, TextHeader::Key key, bool otherwise) {
  const std::optional<std::string> text = header.text(key);
  if (!text) return otherwise;
  const std::string value = lower_case(*text);
  if (value == "true" || value == "1") return true;
  if (value == "false" || value == "0") return false;
  reject(quote(*key.begin()), " is True or False, not ", quote(*text));
}

void place_meta_image(const TextHeader& header, std::size_t axes, Volume& volume) {
  const std::vector<double> origin = header.numbers({"Offset", "Position", "Origin"}, axes);
  std::copy(origin.begin(), origin.end(), volume.origin.begin());
  const std::vector<double> matrix =
      header.numbers({"TransformMatrix", "Rotation", "Orientation"}, axes * axes);
  for (std::size_t i = 0; i < matrix.size(); ++i) volume.steps[i / axes][i % axes] = matrix[i];
  const std::vector<double> spacing = header.numbers({"ElementSpacing", "ElementSize"}, axes);
  for (std::size_t axis = 0; axis < spacing.size(); ++axis) {
    for (double& part : volume.steps[axis]) part *= spacing[axis];
  }
}

}  // namespace

Volume read_meta_header(const fs::path& path) {
  const TextHeader header(path, TextHeader::Syntax::meta_image);
  const auto axes = static_cast<std::size_t>(header.counts({"NDims"}, 1, 1)[0]);
  if (axes > 3) fail(ErrorKind::unsupported, "it has ", axes, " axes, and a grid has 1 to 3");
  Volume volume;
  volume.set_shape(header.counts({"DimSize"}, axes, 1),
                   header.count_or({"ElementNumberOfChannels"}, 1, 1));
  volume.layout.type = meta_image_type(header.required({"ElementType"}));
  place_meta_image(header, axes, volume);

  if (!meta_flag(header, {"BinaryData"}, true)) volume.encoding = Volume::Encoding::text;
  if (meta_flag(header, {"CompressedData"}, false)) volume.encoding = Volume::Encoding::deflated;
  volume.layout.big_endian =
      volume.encoding != Volume::Encoding::text &&
      meta_flag(header, {"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}, false);
  const std::string name = header.required({"ElementDataFile"});
  const bool local = lower_case(name) == "local";
  volume.data_file = local ? path : data_file_named(path, name);
  header.refuse_other_lines();
  const std::int64_t skip = header.count_or({"HeaderSize"}, 0, -1);
  volume.layout.header_bytes = skip > 0 ? skip : (local ? header.size() : 0);
  if (skip < 0 && volume.encoding == Volume::Encoding::raw) volume.skip = -1;
  volume.may_hold_more = header.text({"HeaderSize"}).has_value();
  volume.skip_nothing = "HeaderSize = 0";
  return volume;
}

}  // namespace wavepatch::convert
