#include "results_file.h"

#include "console.h"
#include "errors.h"

#include <utility>

namespace cli {

bool is_standard_output(const std::optional<std::string>& path) {
    return path == "-" || path == "/dev/stdout";
}

void check_results_name(const Options& options) {
    if (options.results && !is_standard_output(options.results) &&
        (pxw_sink_is_video(options.results->c_str()) != 0 || names_a_picture(*options.results))) {
        fail_usage("--results writes JSON lines, and {} is named as a picture or a video",
                   *options.results);
    }
}

ResultsFile::ResultsFile(const std::optional<std::string>& path)
    : is_printed_(is_standard_output(path)) {
    if (path && !is_printed_) {
        pixweld::check(pxw_file_check(path->c_str()));
        file_ = text_file(*path, "");
    }
}

void ResultsFile::add(std::string_view lines) {
    if (is_printed_) {
        print(lines);
    } else if (file_) {
        pixweld::check(pxw_file_append(file_.get(), lines.data(), lines.size()));
    }
}

void ResultsFile::finish() {
    if (file_) {
        write_file(std::exchange(file_, nullptr));
    }
}

} // namespace cli
