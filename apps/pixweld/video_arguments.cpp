// The options of `pixweld run` that only video takes.
#include "option_kinds.h"

#include <cmath>
#include <numeric>

namespace cli {
namespace {

/// Seconds, MM:SS or HH:MM:SS, each with decimals if wanted.
std::optional<double> parse_time(std::string_view text) {
    double seconds = 0;
    for (int fields = 0; fields < 3; ++fields) {
        const size_t colon = text.find(':');
        double part = 0;
        if (!pxw::os::read_number(text.substr(0, colon), part) || !(part >= 0)) {
            break;
        }
        seconds = 60 * seconds + part;
        if (colon == std::string_view::npos) {
            return seconds;
        }
        text.remove_prefix(colon + 1);
    }
    return std::nullopt;
}

void add_time(CLI::App& app, const char* name, double& seconds, bool may_be_zero,
              const char* help) {
    const auto store = [=, &seconds](const CLI::results_t& texts) {
        const std::optional<double> time = parse_time(texts.front());
        if (!time || *time > 1e9 || (*time < 1e-6 && !may_be_zero)) {
            fail_usage("{}: '{}' is not a time{}, such as 2.5 or 1:30", name, texts.front(),
                       may_be_zero ? "" : " above 0");
        }
        seconds = *time;
        return true;
    };
    app.add_option(name, store, help)->type_name("TIME");
}

void add_fraction(CLI::App& app, const char* name, pxw_fraction& fraction, const char* example,
                  const char* help) {
    const auto store = [=, &fraction](const CLI::results_t& texts) {
        const std::string_view text = texts.front();
        const size_t slash = text.find_first_of("/:");
        constexpr int64_t most = 1'000'000'000;
        pxw_fraction read = {0, 1000};
        double decimal = 0;
        if (slash != std::string_view::npos) {
            const bool is_whole = pxw::os::read_number(text.substr(0, slash), read.numerator) &&
                                  pxw::os::read_number(text.substr(slash + 1), read.denominator);
            read = is_whole ? read : pxw_fraction{};
        } else if (pxw::os::read_number(text, decimal) && decimal > 0 && decimal <= 1e6) {
            read.numerator = std::llround(decimal * 1000);
        }
        if (std::min(read.numerator, read.denominator) < 1 ||
            std::max(read.numerator, read.denominator) > most) {
            fail_usage("{}: '{}' is not a number above 0 or a fraction, such as {}", name, text,
                       example);
        }
        const int64_t common = std::gcd(read.numerator, read.denominator);
        fraction = {read.numerator / common, read.denominator / common};
        return true;
    };
    app.add_option(name, store, help)->type_name("N[/D]");
}

void add_yuv_tags(CLI::App& app, const char* matrix, const char* range, ColorTags& tags,
                  const char* help) {
    add_choice<pxw_matrix>(
        app, matrix, tags.matrix,
        {{"bt601", PXW_MATRIX_BT601}, {"bt709", PXW_MATRIX_BT709}, {"bt2020", PXW_MATRIX_BT2020}},
        help);
    add_choice<pxw_range>(app, range, tags.range,
                          {{"limited", PXW_RANGE_LIMITED}, {"full", PXW_RANGE_FULL}}, "Likewise");
}

void add_video_inputs(CLI::App& app, VideoOptions& video) {
    add_fraction(app, "--rate", video.input_rate, "30000/1001",
                 "Frames a second, of sequences too (default: 25)");
    app.add_flag("--mjpeg", video.mjpeg, "Use a camera's MJPEG mode");

    app.option_defaults()->group(video_in_group);
    add_time(app, "--start", video.start, true, "Leave out what comes before");
    add_time(app, "--duration", video.duration, false,
             "Stop after this much; hold a still for this long");
    add_yuv_tags(app, "--matrix", "--range", video.input_tags, "Replaces the inputs' tag");
    add_color_space(app, video.input_tags, "Likewise");
    add_choice(app, "--deinterlace", video.deinterlace, {{"auto", true}, {"off", false}},
               "auto: frames that are tagged as interlaced");
    app.add_flag("--square-pixels", video.square_pixels,
                 "Scale the inputs so that their pixels are square");
    app.add_flag("--skip-damage", video.skip_damage, "Warn of damage, and go on");
    add_choice(app, "--decode", video.decode_on_gpu, {{"auto", true}, {"cpu", false}},
               "auto: on the GPU, where cuda and NVDEC can");
    add_repeated(app, "--input-container", "NAME", video.input_containers, std::identity(),
                 "raw, y4m, auto or FFmpeg's name; repeated as --size is");
    add_repeated(app, "--input-option", "KEY=VALUE", video.input_options, std::identity(),
                 "For FFmpeg's demuxer or protocol of the first video");
}

void add_video_outputs(CLI::App& app, VideoOptions& video) {
    app.option_defaults()->group(video_out_group);
    app.add_option("--codec", video.codec, "As in FFmpeg (default: H.264, or HEVC for HDR)")
        ->type_name("NAME");
    add_number(app, "--bitrate", video.kilobits, 2'000'000, "In kbit/s, instead of --quality");
    app.add_option_function<std::string>(
           "--output-format",
           [&video](const std::string& name) {
               video.output_format = parse_format(name, "--output-format");
           },
           "yuv420p10, nv12... (default: as the input)")
        ->type_name("FORMAT");
    add_fraction(app, "--output-rate", video.output_rate, "30000/1001",
                 "Repeat or leave out frames, for a constant rate");
    add_fraction(app, "--pixel-aspect", video.pixel_aspect, "64/45", "Replaces the outputs' tag");
    add_yuv_tags(app, "--output-matrix", "--output-range", video.output_tags,
                 "Convert to this (default: as the input)");
    app.add_flag("--no-audio", video.no_audio, "Leave the sound out");
    app.add_option("--output-container", video.container,
                   "raw, y4m or FFmpeg's name (default: by the name)")
        ->type_name("NAME");
    add_repeated(app, "--output-option", "KEY=VALUE", video.output_options, std::identity(),
                 "For FFmpeg's encoder, muxer or protocol");
}

} // namespace

void add_color_space(CLI::App& app, ColorTags& tags, const char* help) {
    add_choice<pxw_transfer>(app, "--transfer", tags.transfer,
                             {{"srgb", PXW_TRANSFER_SRGB},
                              {"linear", PXW_TRANSFER_LINEAR},
                              {"bt709", PXW_TRANSFER_BT709},
                              {"pq", PXW_TRANSFER_PQ},
                              {"hlg", PXW_TRANSFER_HLG}},
                             help);
    add_choice<pxw_primaries>(app, "--primaries", tags.primaries,
                              {{"bt709", PXW_PRIMARIES_BT709},
                               {"display_p3", PXW_PRIMARIES_DISPLAY_P3},
                               {"bt2020", PXW_PRIMARIES_BT2020}},
                              "Likewise");
}

void add_video_options(CLI::App& app, VideoOptions& video) {
    add_video_inputs(app, video);
    add_video_outputs(app, video);

    app.option_defaults()->group("Video streams");
    add_time(app, "--timeout", video.timeout, false, "The longest silence (default: 10)");
    add_time(app, "--reconnect", video.reconnect, true, "How long to keep trying (default: 10)");
    add_choice<std::optional<bool>>(app, "--drop", video.drop_frames,
                                    {{"auto", std::nullopt}, {"yes", true}, {"no", false}},
                                    "Drop old frames to keep up; auto: if live");
}

} // namespace cli
