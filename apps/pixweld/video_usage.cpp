// Tells a run on video from one on stills, and finds wrong usage before any work is done.
#include "../../src/os/ascii.h"
#include "errors.h"
#include "image_files.h"
#include "name_field.h"
#include "overwrites.h"
#include "places.h"
#include "results_file.h"
#include "sequences.h"
#include "video_output.h"
#include "video_run.h"

#include <algorithm>
#include <filesystem>

namespace cli {
namespace {

/// Whether writing `a`, which may be a pattern, writes what `b` does.
bool also_writes(const std::string& a, const std::string& b) {
    const std::optional<Pattern> pattern = find_pattern(a);
    if (!pattern) {
        return is_same_file(a, b);
    }
    const std::optional<Pattern> other = find_pattern(b);
    constexpr size_t wider_than_any_padding = 1'000'000'000;
    const std::string file = other ? other->at(wider_than_any_padding) : b;
    const auto number = pattern->number_in(std::filesystem::path(file).filename().string());
    return is_same_file(pattern->at(number.value_or(wider_than_any_padding)), file);
}

void check_outputs_differ(const Options& options) {
    std::vector<std::string> written = options.outputs;
    if (options.results) {
        written.push_back(is_standard_output(options.results) ? "-" : *options.results);
    }
    for (const std::string& output : written) {
        for (const std::string& other : written) {
            if (&other != &output && also_writes(other, output)) {
                fail_usage("{} is named as more than one output", output);
            }
        }
    }
}

/// Refuses the options of a group that were given, but for one or two.
void refuse_group(const Options& options, std::string_view group, const char* missing,
                  const std::set<std::string>& exceptions) {
    for (const auto& [name, own_group] : options.video.given) {
        if (own_group == group && !exceptions.contains(name)) {
            fail_usage("{} is for video, and no {} is one", name, missing);
        }
    }
}

[[noreturn]] void fail_unknown_extension(const std::string& path) {
    const std::string extension =
        pxw::os::lower_case(std::filesystem::path(path).extension().string());
    if (extension == ".gif" || extension == ".m3u8" || extension == ".mpd") {
        fail_usage("{}: GIF and playlists cannot be written; pipe -o - into ffmpeg", path);
    }
    fail_usage("{}, nor a common one for video; --output-container names FFmpeg's others",
               pxw_last_error());
}

void check_video_outputs(const Options& options) {
    if (options.outputs.empty() && !options.results) {
        fail_usage("run needs an output: give -o FILE");
    }
    bool has_image = false;
    bool has_video = false;
    for (const std::string& path : options.outputs) {
        if (is_video_output(options, path)) {
            if (!is_url(path) && find_pattern(path)) {
                fail_usage("{}: only images can be a numbered sequence", path);
            }
            has_video = true;
            continue;
        }
        has_image = true;
        if (!names_a_picture(path)) {
            fail_unknown_extension(path);
        }
        output_type(path, options);
    }
    if (!has_video) {
        refuse_group(options, video_out_group, "output", {"--output-rate"});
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
    const bool has_sequence = std::ranges::any_of(
        options.inputs, [](const std::string& path) { return find_pattern(path).has_value(); });
    for (const auto& [name, group] : options.video.given) {
        if (!found && !(has_sequence && (name == "--rate" || name == "--start"))) {
            fail_usage("{} is for video, and no input or output is one", name);
        }
    }
    return found;
}

Options checked_for_video(Options options) {
    if (!options.files.empty()) {
        fail_usage("{} has no -i and so starts a batch, which takes and makes stills only. Give "
                   "one video with -i, or numbered pictures as -i f_%03d.png",
                   options.files[0]);
    }
    if (options.region) {
        fail_usage("--region is for stills; for video, end the graph with crop");
    }
    if (std::count(options.inputs.begin(), options.inputs.end(), "-") > 1) {
        fail_usage("only one input can be -");
    }
    const std::string first = options.inputs.empty() ? "" : options.inputs[0];
    // A pattern in the name would make a sequence of the output.
    const bool gives_name =
        file_exists(first) && !find_pattern(std::filesystem::path(first).stem().string());
    for (std::string& output : options.outputs) {
        output = with_name_of(gives_name ? first : "", output);
    }
    check_video_outputs(options);
    check_outputs_differ(options);
    // Unlike a still, a video cannot be its own output: Ctrl-C would put a part in its place.
    check_inputs_are_spared(options.inputs, options.outputs, options);
    return options;
}

void check_input_options(const Options& options, const std::deque<VideoInput>& inputs) {
    const bool has_camera = std::ranges::any_of(inputs, &VideoInput::is_camera);
    const bool takes_shape = has_camera || std::ranges::any_of(inputs, &VideoInput::is_raw);
    const bool has_video = std::ranges::any_of(inputs, &VideoInput::source);
    const bool has_sequence = std::ranges::any_of(inputs, [](const VideoInput& input) {
        return input.source() == nullptr && !input.is_still();
    });
    const auto check = [&](const char* name, bool can_be_used, const char* what_for) {
        if (!can_be_used && options.video.given.contains(name)) {
            fail_usage("no input can use {}, which is for {}", name, what_for);
        }
    };
    check("--size", takes_shape, "raw frames and cameras; to resize, use the filter scale");
    check("--format", takes_shape,
          "raw frames and cameras; for a video output, use --output-format");
    check("--rate", takes_shape || has_sequence || !has_video,
          "raw frames, cameras and pictures; for the output, use --output-rate");
    check("--mjpeg", has_camera, "cameras");
    check("--start", has_video || has_sequence, "videos and sequences");
    check("--drop", has_video, "videos");
    if (!has_video) {
        refuse_group(options, video_in_group, "input", {"--start", "--duration"});
    }
}

} // namespace cli
