#include "reader/http/connection.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <exception>
#include <filesystem>

#include "wavepatch/support/interruption.hpp"
#include "wavepatch/support/location.hpp"
#include "wavepatch/support/process.hpp"

namespace wavepatch::detail::http {
namespace {

using Clock = std::chrono::steady_clock;

/// Reading a short error page to its end keeps the connection.
constexpr std::uint64_t kLongestDrainedPage = 64 << 10;

/// "bytes 0-99/1234", where a star may stand for either side of the slash.
void parse_content_range(std::string_view value, Reply& reply) {
  const std::size_t dash = value.find('-');
  const std::size_t slash = value.find('/');
  if (!value.starts_with("bytes ") || slash == std::string_view::npos) return;
  reply.file_size = parse_number<std::uint64_t>(value.substr(slash + 1));
  if (dash > slash) return;
  const auto first = parse_number<std::uint64_t>(trimmed(value.substr(6, dash - 6)));
  const auto last = parse_number<std::uint64_t>(value.substr(dash + 1, slash - dash - 1));
  if (first && last && *first <= *last && *last < INT64_MAX) reply.range = {*first, *last + 1};
}

void parse_header(std::string_view line, Reply& reply) {
  if (line.starts_with("http/")) {
    reply = {};  // The headers so far were a proxy's, or an interim reply's.
    reply.status = parse_number<long>(line.substr(line.find(' ') + 1, 3)).value_or(0);
    reply.delimited = !line.starts_with("http/1");
    return;
  }
  const std::string_view name = line.substr(0, line.find(':'));
  const std::string_view value = trimmed(line.substr(std::min(name.size() + 1, line.size())));
  if (name == "content-range") parse_content_range(value, reply);
  if (name == "content-encoding") reply.compressed = !value.empty() && value != "identity";
  if (name == "content-type") reply.html = value.starts_with("text/html");
  if (name == "content-length" || name == "transfer-encoding") reply.delimited = true;
}

/// What libcurl's callbacks share. No exception may pass through it.
struct Transfer {
  const Receiver& receive;
  double timeout_seconds;
  Reply reply{};
  Clock::time_point last_heard = Clock::now();
  std::exception_ptr error{};

  bool on_header(std::string_view line) {
    parse_header(lower_case(line), reply);
    // A part of a compressed file cannot be decoded.
    return !(trimmed(line).empty() && reply.status == 206 && reply.compressed);
  }

  bool on_body(std::string_view text) {
    const bool more =
        reply.has_content() ? receive(reply, bytes_of(text)) : reply.received < kLongestDrainedPage;
    reply.received += text.size();
    return more;
  }

  template <bool (Transfer::*On)(std::string_view)>
  static std::size_t call(char* data, std::size_t /*one*/, std::size_t size, void* self) {
    Transfer& transfer = *static_cast<Transfer*>(self);
    if (size == 0) return 0;
    try {
      transfer.reply.stopped = !(transfer.*On)({data, size});
    } catch (...) {
      transfer.error = std::current_exception();
    }
    transfer.last_heard = Clock::now();
    return transfer.reply.stopped || transfer.error ? 0 : size;
  }

  static int has_stalled(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    const Transfer& transfer = *static_cast<Transfer*>(self);
    const std::chrono::duration<double> silence = Clock::now() - transfer.last_heard;
    return silence.count() > transfer.timeout_seconds ? 1 : 0;
  }
};

using Headers = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

Headers headers_for(const Request& request, const Credentials& credentials) {
  Headers headers(nullptr, curl_slist_free_all);
  const auto add = [&](const std::string& line) {
    curl_slist* first = curl_slist_append(headers.get(), line.c_str());
    if (first == nullptr) throw std::bad_alloc();
    if (!headers) headers.reset(first);
  };
  add(request.fresh ? "Cache-Control: no-cache, no-transform" : "Cache-Control: no-transform");
  if (request.fresh) add("Pragma: no-cache");
  if (request.range)
    add(concat("Range: bytes=", request.range->first, '-', request.range->end - 1));
  if (!credentials.token.empty()) add("Authorization: Bearer " + credentials.token);
  return headers;
}

}  // namespace

void Connection::Close::operator()(CURL* handle) const {
  if (process == process_id()) curl_easy_cleanup(handle);
}

void Connection::ClosePool::operator()(CURLM* pool) const {
  if (process == process_id()) curl_multi_cleanup(pool);
}

Connection::Connection(double timeout_seconds) : timeout_seconds_(timeout_seconds) {}

template <class Value>
void Connection::set(CURLoption option, Value value) {
  const CURLcode result = curl_easy_setopt(handle_.get(), option, value);
  if (result != CURLE_OK)
    fail(ErrorKind::io, "cannot set up libcurl: ", curl_easy_strerror(result));
}

void Connection::open() {
  static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
  pool_ = {started == CURLE_OK ? curl_multi_init() : nullptr, ClosePool{process_id()}};
  handle_ = {pool_ ? curl_easy_init() : nullptr, Close{process_id()}};
  if (!handle_) fail(ErrorKind::io, "cannot start libcurl");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_USERAGENT, "wavepatch");
  // This still decodes what is compressed against our wish.
  set(CURLOPT_ACCEPT_ENCODING, "identity");
  set(CURLOPT_CONNECTTIMEOUT_MS, std::lround(std::clamp(timeout_seconds_ * 1e3, 1.0, 2e9)));
  set(CURLOPT_HEADERFUNCTION, &Transfer::call<&Transfer::on_header>);
  set(CURLOPT_WRITEFUNCTION, &Transfer::call<&Transfer::on_body>);
  set(CURLOPT_XFERINFOFUNCTION, &Transfer::has_stalled);
  set(CURLOPT_NOPROGRESS, 0L);
#ifdef WAVEPATCH_FIND_CERTIFICATES
  // A libcurl that was built for any system cannot know where this one keeps them.
  for (const char* bundle :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"}) {
    if (std::error_code ignored; !std::filesystem::exists(bundle, ignored)) continue;
    set(CURLOPT_CAINFO, bundle);
    break;
  }
#endif
  // The curl program reads these, but its library does not. The last one that is set counts.
  for (const auto& [name, option] :
       {std::pair("SSL_CERT_DIR", CURLOPT_CAPATH), std::pair("SSL_CERT_FILE", CURLOPT_CAINFO),
        std::pair("CURL_CA_BUNDLE", CURLOPT_CAINFO)}) {
    const char* path = std::getenv(name);
    // Not every TLS library takes a directory, and plain HTTP needs neither.
    if (path != nullptr && *path != '\0') curl_easy_setopt(handle_.get(), option, path);
  }
}

/// curl_easy_perform() would sleep for a second at a time, which is too long for an interruption.
CURLcode Connection::perform() {
  CURLMcode status = curl_multi_add_handle(pool_.get(), handle_.get());
  for (int running = 1; status == CURLM_OK && !interruption_is_wanted();) {
    status = curl_multi_perform(pool_.get(), &running);
    if (status != CURLM_OK || running == 0) break;
    status = curl_multi_poll(pool_.get(), nullptr, 0, kInterruptionInterval.count(), nullptr);
  }
  int queued = 0;
  const CURLMsg* done = curl_multi_info_read(pool_.get(), &queued);
  const CURLcode result = done != nullptr ? done->data.result : CURLE_FAILED_INIT;
  curl_multi_remove_handle(pool_.get(), handle_.get());
  return status == CURLM_OUT_OF_MEMORY ? CURLE_OUT_OF_MEMORY : result;
}

Reply Connection::get(const Request& request, const Credentials& credentials,
                      const Receiver& receive) {
  if (!handle_ || handle_.get_deleter().process != process_id()) open();
  Transfer transfer{receive, timeout_seconds_};
  const Headers headers = headers_for(request, credentials);
  const std::string& login = credentials.user_and_password;
  std::array<char, CURL_ERROR_SIZE> detail{};
  set(CURLOPT_URL, request.url.c_str());
  set(CURLOPT_HTTPHEADER, headers.get());
  set(CURLOPT_USERPWD, login.empty() ? nullptr : login.c_str());
  // Without encryption, credentials go only to this machine, and a proxy must not see them.
  const bool direct = !credentials.empty() && scheme_of(request.url) != "https";
  set(CURLOPT_PROXY, direct ? "" : nullptr);
  for (const CURLoption option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) {
    set(option, &transfer);
  }
  set(CURLOPT_ERRORBUFFER, detail.data());
  const CURLcode result = perform();
  set(CURLOPT_ERRORBUFFER, static_cast<char*>(nullptr));
  check_interruption();
  if (transfer.error) std::rethrow_exception(transfer.error);

  Reply& reply = transfer.reply;
  if (result == CURLE_ABORTED_BY_CALLBACK || result == CURLE_OPERATION_TIMEDOUT) {
    reply.result = CURLE_OPERATION_TIMEDOUT;
    reply.failure = concat("timed out: the server sent nothing for ", timeout_seconds_, " s");
  } else if (result != CURLE_OK && !reply.stopped) {
    reply.result = result;
    reply.failure = detail[0] != '\0' ? detail.data() : curl_easy_strerror(result);
  }
  char* redirect = nullptr;
  curl_easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &redirect);
  if (redirect != nullptr) reply.redirect = redirect;
  curl_off_t retry_after = 0;
  curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &retry_after);
  reply.retry_after_seconds = static_cast<double>(retry_after);
  return reply;
}

}  // namespace wavepatch::detail::http
