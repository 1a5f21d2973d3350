#pragma once

#include "convert/pipeline/file_format.hpp"

namespace wavepatch::convert {

/// The first is the wavepatch dataset.
const std::vector<FileFormat>& all_formats();
inline bool is_dataset(const FileFormat& format) {
  return &format == all_formats().data();
}

/// By the extension, in any case, or null. A URL is a dataset, however it ends.
const FileFormat* format_of(const std::string& path);

// By the name, or else by the options and by what is in the folder or the file. Null if it is
// unknown.
const FileFormat* input_format(const Request& request);
const FileFormat* output_format(const Request& request);

/// The format of all the request's inputs, or null. Rank 0 looks for all, since ranks that saw
/// different formats would wait for each other. Throws if the inputs differ. Collective.
const FileFormat* agreed_input_format(const detail::Ranks& ranks, const Request& request);

/// Opens anything that `convert` reads, as run() does: the request's `input`, and its
/// `further_inputs` as a series. To read all that a dataset can hold, pass
/// `Job{ranks, request, all_formats()[0], progress}`, and hand the source to copy_steps(). Scratch
/// files go to TMPDIR, or else beside the request's `output`. The job and what it refers to must
/// outlive the source. Throws a UsageError if the format is unknown or the options do not suit it.
/// Collective.
std::unique_ptr<InputSource> open_input(const Job& job);

/// Such as ".wvp, .idx or .raw". At least one format is wanted.
std::string extensions_where(const std::function<bool(const FileFormat&)>& is_wanted);
/// Of the formats that are read, or else written.
std::string list_extensions(bool read);

}  // namespace wavepatch::convert
