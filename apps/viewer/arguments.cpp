#include "arguments.h"

#include "../../src/os/parse_number.h"

#include <CLI/CLI.hpp>

#include <cmath>
#include <filesystem>

namespace viewer {
namespace {

/// Two positive whole numbers with `separator` between them.
std::optional<std::pair<uint32_t, uint32_t>> pair_in(const std::string& text, char separator) {
    std::pair<uint32_t, uint32_t> pair;
    const size_t middle = text.find(separator);
    const bool is_whole = middle != std::string::npos &&
                          pxw::os::read_number(text.substr(0, middle), pair.first) &&
                          pxw::os::read_number(text.substr(middle + 1), pair.second);
    return is_whole && pair.first != 0 && pair.second != 0 ? std::optional(pair) : std::nullopt;
}

void add_size(CLI::App& app, const std::string& name, uint32_t& width, uint32_t& height,
              const std::string& help) {
    const auto take = [name, &width, &height](const std::string& text) {
        constexpr uint32_t most = 16384;
        const auto size = pair_in(text, 'x');
        if (!size || std::max(size->first, size->second) > most) {
            throw CLI::ValidationError(name,
                                       "'" + text + "' is not WIDTHxHEIGHT, such as 1280x720");
        }
        std::tie(width, height) = *size;
    };
    app.add_option_function<std::string>(name, take, help)->type_name("WxH");
}

pxw_fraction rate_in(const std::string& text) {
    if (const auto fraction = pair_in(text, '/')) {
        return {fraction->first, fraction->second};
    }
    constexpr int64_t thousand = 1000;
    double rate = 0;
    if (!pxw::os::read_number(text, rate) || !(rate >= 0.001 && rate <= 1e6)) {
        throw CLI::ValidationError("--rate",
                                   "'" + text + "' is not a rate, such as 25 or 30000/1001");
    }
    return {std::llround(rate * thousand), thousand};
}

std::string problem_with_setting(const std::string& text) {
    const size_t equals = text.find('=');
    return equals != std::string::npos && text.find('.') < equals
               ? ""
               : "'" + text + "' is not NODE.KEY=VALUE";
}

/// One value each time, taken as it is: CLI11 would split what is in brackets.
CLI::Option* add_list(CLI::App& app, const std::string& name, std::vector<std::string>& list,
                      const std::string& help) {
    return app
        .add_option_function<std::string>(
            name, [&list](const std::string& text) { list.push_back(text); }, help)
        ->trigger_on_parse();
}

void add_graph_options(CLI::App& app, Options& options) {
    add_list(app, "-i,--input", options.inputs,
             "A picture, a video, a URL, or camera[:N]; once for each input")
        ->type_name("IN");
    CLI::Option* text = app.add_option("-f,--filters", options.graph_text,
                                       "Graph text, such as contrast=1.2,vignette");
    app.add_option("-g,--graph", options.graph_file, "A file of graph text or JSON")
        ->type_name("FILE")
        ->excludes(text);
    add_list(app, "--set", options.settings, "Changes one value")
        ->type_name("NODE.KEY=VALUE")
        ->check(problem_with_setting);
    add_list(app, "--filter-path", options.filter_folders, "A folder of your own filters")
        ->type_name("FOLDER");
    add_list(app, "--plugin", options.plugins, "A library of native nodes")->type_name("FILE");
    app.add_option_function<std::string>(
           "--compat", [&](const std::string&) { options.compat_gpuimage = true; },
           "Restores GPUImage's quirks")
        ->check(CLI::IsMember({"gpuimage"}));
    app.add_option("--backend", options.backend, "See 'pixweld devices' (default: the best)")
        ->type_name("NAME");
    app.add_option("--device", options.device, "An index or a part of a name")->type_name("DEVICE");
}

} // namespace

std::optional<int> parse_arguments(int count, char** words, Options& options) {
    CLI::App app("Shows a graph of filters at work on a picture, a video or a camera, and lets you "
                 "change it.",
                 "pixweld view");
    app.set_version_flag("--version", std::string("pixweld ") + pxw_version());
    add_graph_options(app, options);
    add_size(app, "--size", options.width, options.height, "Of raw frames, or a camera's mode");
    app.add_option("--format", options.format, "Of raw frames, or a camera's mode")
        ->type_name("FORMAT");
    app.add_option_function<std::string>(
           "--rate", [&](const std::string& text) { options.rate = rate_in(text); },
           "Frames a second, likewise")
        ->type_name("RATE");
    app.add_flag("--mjpeg", options.mjpeg, "Use a camera's MJPEG mode");
    add_size(app, "--window", options.window_width, options.window_height, "The window's size");
    app.add_option("--scale", options.scale,
                   "The size of text and controls (default: the screen's)")
        ->check(CLI::Range(0.5, 4.0));
    app.add_option("--report", options.report_file,
                   "Keeps a JSON description of the window in this file")
        ->type_name("FILE")
        ->check([&options](const std::string& path) {
            std::error_code missing;
            const bool is_safe = path.ends_with(".json") &&
                                 !std::filesystem::equivalent(path, options.graph_file, missing);
            return is_safe ? ""
                           : path + " would be replaced: name a .json file that is not the graph";
        });
    std::vector<std::string> files;
    app.add_option("files", files, "Further inputs, as with -i")->type_name("IN");
    try {
        app.parse(count, words);
    } catch (const CLI::Success& done) {
        return app.exit(done);
    } catch (const CLI::ParseError& error) {
        std::fprintf(stderr, "pixweld: error: %s\nSee 'pixweld view --help'.\n", error.what());
        return 2;
    }
    options.inputs.insert(options.inputs.end(), files.begin(), files.end());
    return std::nullopt;
}

} // namespace viewer
