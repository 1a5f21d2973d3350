#include "reader/http/web_files.hpp"

#include <algorithm>

#include "core/format/line_ends.hpp"
#include "reader/http/error_page.hpp"
#include "wavepatch/support/file.hpp"

namespace wavepatch::detail::http {
namespace {

bool any_size(std::uint64_t /*size*/) {
  return true;
}

/// Passes on those of the `bytes` at `position` that lie in `wanted`. False once they go past it.
bool deliver(std::uint64_t position, ByteSpan bytes, Range wanted, const Sink& sink) {
  const std::uint64_t first = std::max(position, wanted.first);
  const std::uint64_t end = std::min(position + bytes.size(), wanted.end);
  if (first < end) sink(first, bytes.subspan(first - position, end - first));
  return position + bytes.size() <= wanted.end;
}

bool has_byte(const Reply& reply, std::uint64_t position) {
  return reply.range && !reply.compressed && reply.range->first <= position &&
         position < reply.range->end;
}

}  // namespace

/// Most caches ignore a client's "no-cache", but none has seen this URL before.
Reply WebFiles::get_past_caches(const WebFile& file, Request request, const Receiver& receive,
                                const Client::IsWhole& is_whole) {
  const std::string shown = url_.shown(file.name);
  try {
    request.url = url_.of(file.name, "wavepatch=" + hex(random_token()));
    return client_.get(request, shown, receive, is_whole);
  } catch (const Outage&) {
    throw;
  } catch (const Error&) {
    request.url = url_.of(file.name);  // A signature may cover the whole query.
    return client_.get(request, shown, receive, is_whole);
  }
}

Reply WebFiles::get(const WebFile& file, std::optional<Range> range, const Receiver& receive,
                    const Client::IsWhole& is_whole) {
  std::string start;
  const Receiver keep_start = [&](const Reply& reply, ByteSpan bytes) {
    if (reply.received == 0) start.clear();
    if (!reply.range || reply.range->first == 0) {
      start += text_of(bytes).substr(0, kTellingBytes - start.size());
    }
    return receive(reply, bytes);
  };
  const auto is_page = [&] {
    const bool has_mark = start.starts_with(kByteOrderMark);
    return is_error_page(file.name, start.substr(has_mark ? kByteOrderMark.size() : 0));
  };
  const Client::IsWhole is_page_or_whole = [&](std::uint64_t size) {
    return is_page() || is_whole(size);
  };
  const Request request{url_.of(file.name), range, file.changes};
  Reply reply = file.changes
                    ? get_past_caches(file, request, keep_start, is_page_or_whole)
                    : client_.get(request, url_.shown(file.name), keep_start, is_page_or_whole);
  if (is_page()) {
    fail(ErrorKind::io, "cannot read ", quote(url_.shown(file.name)),
         ": the server sends something else in its place, such as an error or login page");
  }
  if (reply.html && !start.empty()) mislabels_ = true;
  return reply;
}

bool WebFiles::read_range(const WebFile& file, Range range, const Sink& sink) {
  const Receiver receive = [&](const Reply& reply, ByteSpan bytes) {
    return has_byte(reply, range.first) &&
           deliver(reply.range->first + reply.received, bytes, range, sink);
  };
  // A server may send less than was asked for, if it says so.
  while (range.first < range.end) {
    const Reply reply = get(file, range, receive, any_size);
    const bool past_end = reply.status == 416 || reply.file_size.value_or(range.end) < range.end;
    if (past_end || (reply.html && !mislabels_)) {
      // The range may be of a page or of a compressed copy, which the file's start would show.
      const std::optional<std::uint64_t> size = size_of(file);
      if (!size) return false;
      if (*size < range.end) fail_cut_short(file, *size, range.end);
    }
    if (!reply.has_content() || !has_byte(reply, range.first)) return false;
    range.first = reply.range->end;
  }
  return true;
}

std::optional<std::uint64_t> WebFiles::size_of(const WebFile& file) {
  const Reply reply = get(
      file, Range{0, kTellingBytes},
      [](const Reply& so_far, ByteSpan bytes) {
        return so_far.received + bytes.size() <= kTellingBytes;
      },
      any_size);
  return reply.compressed ? std::nullopt : reply.file_size;
}

std::uint64_t WebFiles::download(const WebFile& file, std::uint64_t most, const Sink& sink,
                                 const Client::IsWhole& is_whole) {
  const auto is_part = [](const Reply& reply) {
    return reply.status != 200 || (reply.range && reply.range->first != 0);
  };
  const Receiver receive = [&](const Reply& reply, ByteSpan bytes) {
    return !is_part(reply) && deliver(reply.received, bytes, {0, most}, sink);
  };
  const Reply reply = get(file, std::nullopt, receive, is_whole);
  if (is_part(reply)) {
    fail(ErrorKind::io, "cannot read ", quote(url_.shown(file.name)),
         ": the server answers a request for the whole file with HTTP status ", reply.status);
  }
  return std::min(reply.received, most);
}

void WebFiles::fail_cut_short(const WebFile& file, std::uint64_t size,
                              std::uint64_t expected) const {
  fail(ErrorKind::damaged, quote(url_.shown(file.name)), " is cut short: the server has ", size,
       " bytes, and at least ", expected, " are expected");
}

}  // namespace wavepatch::detail::http
