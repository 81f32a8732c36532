#include "recipe.h"

#include "engine.h"
#include "filter_files.h"
#include "ledger.h"
#include "whole_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <sstream>

namespace cli {
namespace {

namespace fs = std::filesystem;

/// The value of graph text that starts here, without its two levels of quoting.
std::string graph_value_at(std::string_view text) {
    std::string outer;
    bool is_quoted = false;
    for (size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '\'') {
            is_quoted = !is_quoted;
        } else if (!is_quoted && std::string_view(":,;[\r\n").find(text[i]) != std::string::npos) {
            break;
        } else {
            i += !is_quoted && text[i] == '\\' && i + 1 < text.size() ? 1 : 0;
            outer += text[i];
        }
    }
    std::string value;
    for (size_t i = 0; i < outer.size(); ++i) {
        i += outer[i] == '\\' && i + 1 < outer.size() ? 1 : 0;
        value += outer[i];
    }
    return value;
}

/// What a graph's or a shader's text may refer to.
struct Mentions {
    std::set<std::string> words;
    std::set<std::string> paths; ///< Strings, file= values, and words with a dot.
};

Mentions mentions_in(std::string_view text) {
    constexpr std::string_view between_words = " \t\r\n\"'<>=:,;@[]()";
    Mentions mentions;
    for (size_t at = 0; at < text.size();) {
        const size_t end = std::min(text.find_first_of(between_words, at), text.size());
        const std::string_view word = text.substr(at, end - at);
        if (word.find_first_not_of("0123456789.+-eE") != std::string_view::npos) {
            (word.find('.') != std::string_view::npos ? mentions.paths : mentions.words)
                .emplace(word);
        }
        if (const std::string_view rest = text.substr(end); rest.starts_with('"')) {
            mentions.paths.emplace(rest.substr(1, rest.find_first_of("\"\n", 1) - 1));
        } else if (word == "file" && rest.starts_with('=')) {
            mentions.paths.insert(graph_value_at(rest.substr(1)));
        }
        at = end + 1;
    }
    return mentions;
}

std::vector<fs::path> search_path(const Options& options) {
    std::vector<fs::path> folders(options.filter_folders.begin(), options.filter_folders.end());
    const char* const variable = std::getenv("PIXWELD_FILTER_PATH");
    std::istringstream list(variable != nullptr ? variable : "");
    constexpr char separator = fs::path::preferred_separator == '/' ? ':' : ';';
    for (std::string folder; std::getline(list, folder, separator);) {
        folders.emplace_back(folder);
    }
    return folders;
}

/// A hash of the content of each file that decides what a graph does.
class GraphFiles {
public:
    explicit GraphFiles(const Options& options) : folders_(search_path(options)) {}

    /// Takes each file that a text mentions, and each that those mention. One too many costs only
    /// work done again.
    void add_mentioned(std::string_view text, const fs::path& folder, bool may_name_files) {
        const Mentions mentions = mentions_in(text);
        for (const std::string& path : mentions.paths) {
            if (may_name_files) {
                add_source(folder / path);
            }
            for (const fs::path& on_path : folders_) {
                if (!fs::path(path).has_root_path() && path.find("..") == std::string::npos) {
                    add_source(on_path / "include" / path);
                }
            }
        }
        for (const fs::path& on_path : folders_) {
            for (const std::string& word : mentions.words) {
                for (const char* extension : filter_extensions) {
                    add_source(on_path / (word + extension));
                }
            }
        }
    }

    /// Gives the content, unless the file is large or can be read only once.
    std::string add(const std::string& path) {
        constexpr uintmax_t largest_read = 64U << 20U;
        std::error_code no_size;
        const bool is_read = fs::file_size(path, no_size) <= largest_read;
        std::string content = is_read ? read_whole_file(path) : "";
        versions_ += fmt::format("{} ", hash_of(is_read ? content : stamp_of(path)));
        return content;
    }

    [[nodiscard]] const std::string& versions() const { return versions_; }

private:
    static constexpr std::array filter_extensions = {".glsl", ".fs", ".fsh", ".frag",
                                                     ".comp", ".cl", ".cu"};

    void add_source(const fs::path& path) {
        std::error_code missing;
        if (!is_regular_file(path, missing) || !seen_.insert(canonical(path)).second) {
            return;
        }
        if (const std::string content = add(path.string());
            content.find('\0') == std::string::npos) {
            add_mentioned(content, path.parent_path(), true);
            for (const char* vertex_shader : {".vs", ".vsh", ".VS", ".VSH"}) {
                add_source(fs::path(path).replace_extension(vertex_shader));
            }
        }
    }

    std::vector<fs::path> folders_;
    std::set<fs::path> seen_;
    std::string versions_;
};

} // namespace

uint64_t recipe_of(const pixweld::Context& context, const pixweld::Graph& graph,
                   const Options& options) {
    const std::string text = graph.save();
    GraphFiles files(options);
    for (const std::string& path : files_read_by(context, graph)) {
        files.add(path);
    }
    for (const pixweld::Graph::Node& node : graph.nodes()) {
        if (is_given_as_text(node)) {
            files.add_mentioned(node.filter, folder_of_graph(options), !options.no_files);
        }
    }
    for (const std::vector<std::string>* paths : {&options.plugins, &options.inputs}) {
        for (const std::string& path : *paths) {
            files.add(path);
        }
    }
    const auto [x, y, width, height] = options.region.value_or(pxw_rect{});
    return hash_of(fmt::format("{} {} {} {} {} {} {} {},{},{},{} {}{}", pxw_version(),
                               options.raw_alpha, options.compat_gpuimage, options.quality,
                               options.lossless, options.effort, options.depth, x, y, width, height,
                               files.versions(), text));
}

} // namespace cli
