#include "core/format/manifest.hpp"

#include "core/format/json.hpp"

namespace wavepatch::detail {

Bytes serialise(const Manifest& manifest) {
  return seal({{"format", "wavepatch"},
               {"version", kFormatVersion},
               {"log", hex(manifest.log)},
               {"steps", manifest.steps},
               {"attributes", attributes_to_json(manifest.attributes)}});
}

Manifest parse_manifest(ByteSpan text) {
  return parse_stored([&] {
    const Json json = unseal(text);
    expect(json.at("format") == "wavepatch", "it is not a manifest");
    const std::int64_t version = get_integer(json.at("version"), 1, INT32_MAX);
    if (version > kFormatVersion) {
      fail(ErrorKind::unsupported, "it has format version ", version,
           ", and this wavepatch reads up to version ", kFormatVersion);
    }
    return Manifest{get_hex(json.at("log")), get_integer(json.at("steps"), 0, INT32_MAX),
                    attributes_from_json(json.at("attributes"))};
  });
}

}  // namespace wavepatch::detail
