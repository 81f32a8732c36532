#pragma once

#include <pixweld/media_video.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cli {

enum class Command : uint8_t {
    Run,
    Batch,
    Sheet,
    Filters,
    Devices,
    Cameras,
    Explain,
    Bench,
    Graph,
    Bake,
    Completion,
    Manual
};

struct Size {
    uint32_t width;
    uint32_t height;

    bool operator==(const Size&) const = default;
};

struct Setting {
    std::string node;
    std::string key;
    std::string value;
};

/// Of an option that is repeated for each input. The last value serves the rest.
template <typename T> T value_for(const std::vector<T>& values, size_t input) {
    return values.empty() ? T{} : values[std::min(input, values.size() - 1)];
}

/// Tags that the user names. 0: not named.
struct ColorTags {
    pxw_matrix matrix = 0;
    pxw_range range = 0;
    pxw_transfer transfer = 0;
    pxw_primaries primaries = 0;
};

constexpr const char* video_in_group = "Video in";
constexpr const char* video_out_group = "Video out";

/// Times are in seconds.
struct VideoOptions {
    /// The options that only video takes, as far as they were given: each name's group in the help.
    std::map<std::string, std::string> given;

    std::vector<std::string> input_containers;
    std::vector<std::string> input_options;
    pxw_fraction input_rate = {};
    bool mjpeg = false;
    ColorTags input_tags;
    double start = 0;
    double duration = 0;
    bool deinterlace = true;
    bool square_pixels = false;
    bool skip_damage = false;
    bool decode_on_gpu = true;

    std::string container;
    std::string codec;
    std::vector<std::string> output_options;
    pxw_format output_format = 0;
    pxw_fraction output_rate = {};
    pxw_fraction pixel_aspect = {};
    ColorTags output_tags;
    uint32_t kilobits = 0;
    bool no_audio = false;

    double timeout = 10;
    double reconnect = 10;
    std::optional<bool> drop_frames;

    /// Of sequences and stills.
    [[nodiscard]] pxw_fraction image_rate() const {
        return input_rate.denominator != 0 ? input_rate : pxw_fraction{PXW_DEFAULT_FRAME_RATE, 1};
    }
};

struct BakeOptions {
    uint32_t size = 0;
    std::string title;
    bool unbounded = false;
};

/// What `pixweld batch` alone takes.
struct BatchOptions {
    std::vector<std::string> sources;
    std::vector<std::string> lists;
    std::optional<std::string> root;
    std::string extension; ///< With its dot. Empty: each file keeps its own.
    bool adds_extension = false;
    bool force = false;
    bool dry_run = false;
    std::optional<std::string> report;
    std::vector<std::string> devices;
};

struct SheetOptions {
    static constexpr uint32_t most_steps = 256;

    std::vector<std::string> families;
    std::optional<std::string> sweep;
    uint32_t steps = 0; ///< This and the next two are 0 if they were not given.
    uint32_t cell_side = 0;
    uint32_t columns = 0;
    std::optional<bool> filters_full_size;
    bool no_labels = false;

    [[nodiscard]] uint32_t steps_or_default() const { return steps != 0 ? steps : 9; }
};

enum class Shell : uint8_t { Bash, Zsh, Fish };

/// What the command line asked for. Each command takes only some of it.
struct Options {
    Command command = Command::Run;
    pxw_text_form form = PXW_FORM_TEXT;
    std::string filter_name;

    std::vector<std::string> plugins;
    std::string graph_text;
    std::optional<std::string> graph_file;
    std::vector<std::string> filter_folders;
    bool no_files = false;
    std::vector<Setting> settings;
    bool raw_alpha = false;
    bool compat_gpuimage = false;
    bool no_fusion = false;

    std::string backend = "auto";
    std::string device;
    uint32_t threads = 0;
    bool no_cache = false;
    bool validate = false;
    int verbosity = 0;

    std::vector<std::string> inputs;
    std::vector<std::string> files; ///< Those of `run` that take no -i: each in turn is input 0.
    std::vector<std::string> outputs;
    std::optional<std::string> results;
    uint64_t max_pixels = 0;
    uint64_t memory = 0; ///< In bytes.
    uint32_t tile_side = 0;
    std::optional<pxw_rect> region;
    uint32_t quality = 0;
    uint32_t effort = 0;
    bool lossless = false;
    pxw_format depth = 0; ///< A sample type, or 0 for the inputs' own.
    bool timings = false;
    VideoOptions video;
    BakeOptions bake;
    BatchOptions batch;
    SheetOptions sheet;
    Shell shell = Shell::Bash;

    std::vector<Size> sizes;
    std::vector<pxw_format> formats;
    uint32_t runs = 30;
    bool kernel_only = false;
    bool every_filter = false;
    std::string family;

    /// Half of --memory is the graph's, and a quarter each is for reading and for writing.
    [[nodiscard]] uint64_t graph_budget() const { return memory / 2; }
    /// A picture of more bytes goes in strips.
    [[nodiscard]] uint64_t picture_budget() const {
        return memory != 0 ? memory / 4 : uint64_t{256} << 20U;
    }
};

/// Nothing if it printed the help or the version instead. Throws UsageError.
std::optional<Options> parse_arguments(int argc, const char* const* argv);

} // namespace cli
