#include "bindings/python/library/scratch_file.hpp"

#include <cstring>
#include <fstream>

#include "wavepatch/error.hpp"
#include "wavepatch/support/path.hpp"
#include "wavepatch/support/text.hpp"

namespace wavepatch::python {

OutputBox box_in_file(const Box& box, Type type, std::int64_t components, const std::string& file,
                      std::int64_t offset) {
  const auto width = static_cast<std::int64_t>(size_of(type));
  const auto read = [=](const Box& wanted, void* out) {
    std::ifstream stream;
    stream.rdbuf()->pubsetbuf(nullptr, 0);
    stream.open(detail::to_path(file), std::ios::binary);
    const Index3 whole = box.size();
    const Index3 size = wanted.size();
    const std::int64_t sample = width * components;
    // A read costs about as much as copying a few kilobytes that lie between two rows.
    const std::int64_t rows = (whole[0] - size[0]) * sample <= 4096 ? size[1] : 1;
    std::vector<char> buffer(((rows - 1) * whole[0] + size[0]) * sample);
    for (std::int64_t row = 0; row < size[1] * size[2]; ++row) {
      if (row % rows == 0) {
        const std::int64_t y = wanted.lo[1] - box.lo[1] + row % size[1];
        const std::int64_t z = wanted.lo[2] - box.lo[2] + row / size[1];
        stream.seekg(offset + ((z * whole[1] + y) * whole[0] + wanted.lo[0] - box.lo[0]) * sample);
        if (!stream.read(buffer.data(), std::ssize(buffer)))
          detail::fail(ErrorKind::io, "cannot read the scratch file ", detail::quote(file));
      }
      const char* from = buffer.data() + row % rows * whole[0] * sample;
      char* to = static_cast<char*>(out) + row * size[0] * width;
      if (components == 1) {
        std::memcpy(to, from, size[0] * width);
        continue;
      }
      for (std::int64_t c = 0; c < components; ++c) {
        for (std::int64_t x = 0; x < size[0]; ++x)
          std::memcpy(to + (c * wanted.volume() + x) * width, from + x * sample + c * width, width);
      }
    }
  };
  return {.box = box, .type = type, .source = read};
}

}  // namespace wavepatch::python
