#pragma once

#include <pixweld/pixweld.h>

#include <optional>
#include <string>
#include <vector>

namespace cli {

enum class Command : uint8_t { Run, Filters, Devices, Explain, Bench, Graph };

struct Size {
    uint32_t width;
    uint32_t height;
};

struct Setting {
    std::string node;
    std::string key;
    std::string value;
};

/// What the command line asked for. Each command takes only some of it.
struct Options {
    Command command = Command::Run;
    pxw_text_form form = PXW_FORM_TEXT;
    std::string filter_name;

    std::string graph_text;
    std::optional<std::string> graph_file;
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
    std::vector<std::string> batch;
    std::vector<std::string> outputs;
    std::optional<std::string> results;
    uint64_t max_pixels = 0;
    uint32_t quality = 0;
    uint32_t effort = 0;
    bool lossless = false;
    pxw_format depth = 0; ///< A sample type, or 0 for the inputs' own.
    bool timings = false;

    std::vector<Size> sizes;
    std::vector<pxw_format> formats;
    uint32_t runs = 30;
};

/// Nothing if it printed the help or the version instead. Throws UsageError.
std::optional<Options> parse_arguments(int argc, const char* const* argv);

} // namespace cli
