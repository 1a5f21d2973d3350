#include "reader/http/client.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "wavepatch/support/file.hpp"
#include "wavepatch/support/interruption.hpp"

namespace wavepatch::detail::http {
namespace {

constexpr int kMostAttempts = 4;
/// Each of these has taken a whole time-out.
constexpr int kMostStalls = 2;
constexpr int kMostRedirects = 10;
constexpr double kFirstPauseSeconds = 0.2;
constexpr double kLongestPauseSeconds = 30;

template <class T>
bool is_among(T value, std::initializer_list<T> values) {
  return std::find(values.begin(), values.end(), value) != values.end();
}

bool may_pass(const Reply& reply) {
  if (reply.result == CURLE_OK) return is_among(reply.status, {408L, 429L, 500L, 502L, 503L, 504L});
  return is_among(reply.result,
                  {CURLE_COULDNT_RESOLVE_HOST, CURLE_COULDNT_CONNECT, CURLE_SSL_CONNECT_ERROR,
                   CURLE_OPERATION_TIMEDOUT, CURLE_SEND_ERROR, CURLE_RECV_ERROR, CURLE_GOT_NOTHING,
                   CURLE_PARTIAL_FILE, CURLE_HTTP2, CURLE_HTTP2_STREAM});
}

/// In ways that libcurl does not notice.
bool is_cut(const Reply& reply, const Client::IsWhole& is_whole) {
  if (reply.result != CURLE_OK || !reply.has_content() || reply.stopped) return false;
  if (reply.range) return reply.received < reply.range->end - reply.range->first;
  return !reply.delimited && !is_whole(reply.received);
}

/// The random part keeps the ranks of a job from coming back all at once.
double pause_after(int attempt, const Reply& reply) {
  const double spread = 0.5 + static_cast<double>(random_token() % 1024) / 1024;
  return std::max(std::ldexp(kFirstPauseSeconds, attempt - 1) * spread,
                  std::min(reply.retry_after_seconds, kLongestPauseSeconds));
}

}  // namespace

Client::Client(const DatasetUrl& url, const ReadOptions& options, Source& source)
    : origin_(url.origin()),
      credentials_(choose_credentials(url, options.bearer_token)),
      source_(source) {
  if (!(options.timeout_seconds > 0))
    reject("the time-out is above 0 seconds, not ", options.timeout_seconds);
  for (int i = 0; i < kMostConnections; ++i) {
    idle_.push_back(&connections_.emplace_back(options.timeout_seconds));
  }
}

Client::Loan Client::borrow() {
  const auto give_back = [this](Connection* connection) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(connection);
    returned_.notify_one();
  };
  std::unique_lock lock(mutex_);
  while (!returned_.wait_for(lock, kInterruptionInterval, [&] { return !idle_.empty(); })) {
    lock.unlock();
    check_interruption();
    lock.lock();
  }
  Loan loan(idle_.back(), give_back);
  idle_.pop_back();
  return loan;
}

Reply Client::follow(Connection& connection, Request& request, const Receiver& receive) {
  for (int redirects = 0;; ++redirects) {
    const std::string origin = origin_of(request.url);
    Reply reply =
        connection.get(request, origin == origin_ ? credentials_ : Credentials{}, receive);
    ++source_.reads;
    source_.bytes_read += reply.received;
    if (reply.result != CURLE_OK || reply.redirect.empty()) return reply;

    const std::string next = origin_of(reply.redirect);
    if (next.empty()) {
      reply.failure = "the server redirects to something other than an http(s) URL";
    } else if (origin.starts_with("https:") && !next.starts_with("https:")) {
      reply.failure = concat("the server redirects to ", quote(next), ", which is not encrypted");
    } else if (redirects == kMostRedirects) {
      reply.failure = concat("the server redirects more than ", kMostRedirects, " times");
    }
    if (!reply.failure.empty()) return reply;
    request.url = reply.redirect;
  }
}

/// It has none of the server's own words, which may repeat the credentials.
std::string Client::explain(const Reply& reply, const std::string& url) const {
  std::string text = reply.failure;
  if (text.empty()) text = concat("the server answers with HTTP status ", reply.status);
  if (reply.result == CURLE_PARTIAL_FILE) text = "the server's reply is cut short";
  if (reply.result == CURLE_PEER_FAILED_VERIFICATION) {
    text += "; to trust a private certificate authority, set CURL_CA_BUNDLE to its file";
  }
  const std::string origin = origin_of(url);
  if (origin != origin_) text += concat(", after a redirect to ", quote(origin));
  if (reply.status != 401 && reply.status != 403) return text;
  if (origin != origin_) return text + ", which is sent no credentials";
  if (!credentials_.token.empty()) return text + ": access is denied with this bearer token";
  if (!credentials_.user_and_password.empty()) return text + ": access is denied to this user";
  return concat(text, ": access is denied; ", advice_on_credentials(origin_));
}

Reply Client::get(const Request& request, const std::string& shown, const Receiver& receive,
                  const IsWhole& is_whole) {
  // It is kept through the pauses, so that a server in trouble gets fewer requests.
  const Loan connection = source_.outages.unless_during([&] { return borrow(); });
  for (int attempt = 1, stalls = 0;; ++attempt) {
    Request followed = request;
    Reply reply = follow(*connection, followed, receive);
    if (is_cut(reply, is_whole)) reply.result = CURLE_PARTIAL_FILE;
    if (reply.result == CURLE_OK && (reply.has_content() || reply.status == 416)) return reply;

    const std::string message =
        concat("cannot read ", quote(shown), ": ", explain(reply, followed.url));
    if (!may_pass(reply)) {
      if (reply.result != CURLE_OK) source_.outages.raise(message);
      fail(is_among(reply.status, {404L, 410L}) ? ErrorKind::not_found : ErrorKind::io, message);
    }
    if (reply.result == CURLE_OPERATION_TIMEDOUT) ++stalls;
    if (attempt == kMostAttempts || stalls == kMostStalls) {
      source_.outages.raise(concat(message, " (", attempt, " attempts)"));
    }
    sleep_interruptibly(std::chrono::duration<double>(pause_after(attempt, reply)));
  }
}

}  // namespace wavepatch::detail::http
