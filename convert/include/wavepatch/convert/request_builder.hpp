#pragma once

#include <set>

#include "wavepatch/convert/request.hpp"

namespace wavepatch::convert {

/// Fills in a Request from options by name, as the command and the pvbatch script get them.
class RequestBuilder {
 public:
  struct Entry {
    /// A switch has no form of its value, and takes an empty text.
    Option option;
    /// Its heading in a list of options.
    std::string group;
    bool is_repeatable = false;
    /// An option that cannot be given with it.
    std::string excludes{};
  };

  explicit RequestBuilder(bool is_extraction);
  RequestBuilder(const RequestBuilder&) = delete;
  RequestBuilder& operator=(const RequestBuilder&) = delete;

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  /// What the input and the output may be.
  [[nodiscard]] std::string input_help() const;
  [[nodiscard]] std::string output_help() const;

  /// `name` has its two hyphens. Throws a UsageError that names the option.
  void set(const std::string& name, const std::string& text);
  [[nodiscard]] Request request(std::string input, std::string output) const;

 private:
  Entry& add(Option option);
  template <class T, class Target>
  Entry& add_number(const char* name, const char* value, const char* help, Target& target,
                    T lowest);
  void add_names(const char* grid, const char* field, const char* particles, const char* step);
  void add_refinement();
  void add_output(const char* group);
  void add_for_convert();
  void add_for_extract();

  Request request_;
  std::vector<Entry> entries_;
  std::string group_ = "Options";
  std::set<std::string> seen_;
};

}  // namespace wavepatch::convert
