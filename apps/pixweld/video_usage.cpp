// Tells a run on video from one on stills, and finds wrong usage before any work is done.
#include "errors.h"
#include "image_files.h"
#include "jobs.h"
#include "results_file.h"
#include "sequences.h"
#include "video_output.h"
#include "video_run.h"

#include <algorithm>
#include <filesystem>

namespace cli {
namespace {

/// Through hard links too.
bool is_one_file(const std::string& a, const std::string& b) {
    std::error_code ignored;
    return a != "-" && b != "-" &&
           (is_same_file(a, b) || std::filesystem::equivalent(a, b, ignored));
}

void check_nothing_is_overwritten(const Options& options) {
    std::vector<std::string> written = options.outputs;
    if (options.results) {
        written.push_back(is_standard_output(options.results) ? "-" : *options.results);
    }
    for (auto output = written.begin(); output != written.end(); ++output) {
        for (auto other = written.begin(); other != output; ++other) {
            if (*other == *output || is_one_file(*other, *output)) {
                fail_usage("{} is named as more than one output", *output);
            }
        }
        for (const std::string& input : options.inputs) {
            // Ctrl-C would put a part in place of the whole.
            if (is_one_file(input, *output)) {
                fail_usage("{} is an input; with video, an output needs a name of its own",
                           *output);
            }
        }
    }
    if (options.results && *options.results != "-" &&
        (pxw_sink_is_video(options.results->c_str()) != 0 || names_a_picture(*options.results) ||
         is_one_file(*options.results, options.graph_file.value_or("-")))) {
        fail_usage(
            "--results writes JSON lines, and {} is named as a video, a picture or the graph",
            *options.results);
    }
}

void check_video_outputs(const Options& options) {
    if (options.outputs.empty() && !options.results) {
        fail_usage("run needs an output: give -o FILE");
    }
    bool has_image = false;
    for (const std::string& path : options.outputs) {
        if (is_video_output(options, path)) {
            if (path.find("://") == std::string::npos && find_pattern(path)) {
                fail_usage("{}: only images can be a numbered sequence", path);
            }
            continue;
        }
        has_image = true;
        if (!names_a_picture(path)) {
            fail_usage("{}, nor a common one for video; --output-container names any of FFmpeg's",
                       pxw_last_error());
        }
        output_type(path, options);
    }
    if (options.depth != 0 && !has_image) {
        fail_usage("--depth is for images; for video, give --output-format");
    }
    if (options.video.kilobits != 0 && (options.lossless || options.quality != 0)) {
        fail_usage("--bitrate cannot go with --quality or --lossless");
    }
}

} // namespace

bool involves_video(const Options& options) {
    bool found =
        std::any_of(options.outputs.begin(), options.outputs.end(), [&](const std::string& path) {
            return is_video_output(options, path) ||
                   (options.video.duration > 0 && find_pattern(path));
        });
    for (size_t i = 0; i < options.inputs.size(); ++i) {
        found = found || is_video_input(options, i);
    }
    if (!found) {
        if (!options.video.one_given.empty()) {
            fail_usage("{} is for video, and no input or output is one", options.video.one_given);
        }
        return false;
    }
    if (!options.files.empty()) {
        fail_usage("a batch takes stills only; give a video with -i, one for each run");
    }
    if (options.region) {
        fail_usage("--region is for stills; for video, end the graph with crop");
    }
    if (std::count(options.inputs.begin(), options.inputs.end(), "-") > 1) {
        fail_usage("only one input can be -");
    }
    check_video_outputs(options);
    check_nothing_is_overwritten(options);
    return true;
}

} // namespace cli
