#include "engine.h"

#include "console.h"
#include "errors.h"
#include "whole_file.h"

#include <pixweld/media.h>

#include <filesystem>
#include <system_error>
#include <tuple>

namespace cli {

/// A graph that comes through a pipe, like one on the command line, has the current folder.
std::string folder_of_graph(const Options& options) {
    const std::filesystem::path path = options.graph_file.value_or("");
    std::error_code ignored;
    return path != "/dev/stdin" && is_regular_file(path, ignored) ? path.parent_path().string()
                                                                  : "";
}

pixweld::Context open_context(const Options& options) {
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.flags = (options.no_cache ? uint32_t{PXW_CONTEXT_NO_DISK_CACHE} : 0U) |
                 (options.validate ? uint32_t{PXW_CONTEXT_VALIDATE} : 0U) |
                 (options.no_files ? uint32_t{PXW_CONTEXT_NO_FILES} : 0U);
    std::vector<const char*> folders;
    folders.reserve(options.filter_folders.size());
    for (const std::string& folder : options.filter_folders) {
        folders.push_back(folder.c_str());
    }
    desc.filter_folders = folders.data();
    desc.filter_folder_count = static_cast<uint32_t>(folders.size());
    desc.backend = options.backend.c_str();
    desc.device = options.device.empty() ? nullptr : options.device.c_str();
    desc.threads = options.threads;
    desc.log_level = options.verbosity > 1    ? PXW_LOG_DEBUG
                     : options.verbosity == 1 ? PXW_LOG_INFO
                                              : PXW_LOG_WARNING;
    desc.log = report_log;
    desc.load_image = pxw_image_load;
    pixweld::Context context(desc);
    for (const std::string& plugin : options.plugins) {
        context.load_plugin(plugin);
    }
    return context;
}

pixweld::Context open_context_for_filters(Options options) {
    options.backend = "reference";
    options.no_cache = true;
    options.threads = 1;
    return open_context(options);
}

std::string read_graph_text(const Options& options) {
    if (!options.graph_file) {
        return options.graph_text;
    }
    constexpr size_t most_mebibytes = 4;
    const std::string& path = *options.graph_file;
    std::string text = read_whole_file(path, most_mebibytes << 20U);
    if (text.size() > most_mebibytes << 20U) {
        fail(PXW_ERROR_LIMIT, "{}: a graph file may be at most {} MiB", path, most_mebibytes);
    }
    if (text.find('\0') != std::string::npos) {
        fail(PXW_ERROR_FILE,
             "{}: not graph text or JSON in UTF-8, since it holds a zero byte, as UTF-16 does",
             path);
    }
    return text;
}

pixweld::Graph make_graph(const pixweld::Context& context, const std::string& text,
                          const Options& options, uint32_t flags) {
    flags |= (options.compat_gpuimage ? uint32_t{PXW_GRAPH_COMPAT_GPUIMAGE} : 0U) |
             (options.no_fusion ? uint32_t{PXW_GRAPH_NO_FUSION} : 0U);
    std::string source = options.graph_file ? *options.graph_file + ": " : "";
    try {
        const std::string folder = folder_of_graph(options);
        pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
        desc.flags = flags;
        desc.text = text.c_str();
        desc.folder = folder.c_str();
        desc.memory_budget = options.graph_budget();
        desc.tile_side = options.tile_side;
        pixweld::Graph graph(context, desc);
        if (options.graph_file && graph.nodes().empty()) {
            report_warning(source + "the graph has no nodes");
        }
        source = "--set: ";
        if (!options.settings.empty()) {
            pixweld::Edit edit;
            for (const Setting& setting : options.settings) {
                edit.set(setting.node, setting.key, setting.value);
            }
            graph.apply(edit);
        }
        return graph;
    } catch (const pixweld::Error& error) {
        if (!options.graph_file && text.find('=') == std::string::npos &&
            (text.ends_with(".txt") || text.ends_with(".json"))) {
            fail(error.status(), "-f takes graph text; for a graph in a file, use -g {}", text);
        }
        std::error_code ignored;
        const bool names_a_file =
            !options.graph_file && std::filesystem::is_regular_file(text, ignored);
        fail(error.status(), "{}{}{}", source, error.what(),
             names_a_file ? "\nFor a graph in a file, use -g." : "");
    }
}

void check_input_count(pixweld::Graph& graph, size_t given) {
    if (given >= graph.required_input_count() && given <= graph.input_count()) {
        return;
    }
    try { // The library's own complaint names the node that lacks an input.
        std::ignore = graph.describe_output(std::vector(given, pixweld::Frame(1, 1, PXW_RGBA8)));
    } catch (const pixweld::Error& error) {
        fail_usage("{}\nUse one -i for each input. The files of a batch take no -i.", error.what());
    }
}

void check_output_count(const pixweld::Graph& graph, size_t given) {
    if (given != graph.output_count()) {
        fail_usage("the graph has {}, but {} {} given; use one -o for each",
                   counted(graph.output_count(), "output"), given, given == 1 ? "was" : "were");
    }
}

} // namespace cli
