"""What the files of arrays, tables and chunk lists have in common."""

from .primitives import Cursor, checksum, met


class DataFile:
    def __init__(self, path, record):
        self.data = path.read_bytes()
        assert len(self.data) == record["size"]
        body = Cursor(self.data)
        directory = Cursor(body.take(record["directory_size"]))
        assert checksum(directory.data) == int(record["directory_checksum"], 16)
        assert directory.take(8) == b"WVPDATA\n"
        self._sections = []
        while directory.left:
            self._sections.append(body.take(directory.varint()))
            assert checksum(self._sections[-1]) == int(directory.one("<u8"))
        self._chunks_start = body.at

    def section(self):
        """The next one."""
        return Cursor(self._sections.pop(0))

    def chunks(self, count):
        """Those that the next section indexes."""
        index, end, chunks = self.section(), self._chunks_start, []
        for _ in range(count):
            size = index.varint()
            if size:
                end += index.varint() + size
                assert checksum(self.data[end - size : end]) % 2**32 == index.one("<u4")
            chunks.append(self.data[end - size : end])
        assert not index.left
        return chunks

    def ranges(self, count, components):
        """From the next section, for each patch or leaf."""
        return self.ranges_of_chunks(count, components + (components > 1))

    def ranges_of_chunks(self, count, each):
        section = self.section()

        def one():
            kind = section.byte()
            met.add(f"range of kind {kind}")
            return section.array(f"<f{4 * kind}", 2).tolist() if kind else None

        ranges = [[one() for _ in range(each)] for _ in range(count)]
        assert not section.left
        return ranges
