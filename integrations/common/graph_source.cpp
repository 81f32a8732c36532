#include "common/graph_source.h"

#include <algorithm>
#include <cmath>
#include <fstream>

namespace hosts {

std::filesystem::path path_from_utf8(const std::string& path) {
    return std::u8string(path.begin(), path.end());
}

GraphSource read_graph_file(const std::string& path) {
    constexpr uintmax_t most_bytes = 16U << 20U;
    const std::filesystem::path file = path_from_utf8(path);
    std::error_code error;
    const uintmax_t size = std::filesystem::file_size(file, error);
    if (error) {
        throw pixweld::Error(PXW_ERROR_FILE, path + ": cannot read: " + error.message());
    }
    if (size > most_bytes) {
        throw pixweld::Error(PXW_ERROR_LIMIT, path + ": a graph file may be at most 16 MiB");
    }
    std::string text(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), std::streamsize(size))) {
        throw pixweld::Error(PXW_ERROR_FILE,
                             path + ": cannot read: " + std::generic_category().message(errno));
    }
    if (text.find('\0') != std::string::npos) {
        throw pixweld::Error(
            PXW_ERROR_FILE,
            path + ": not graph text or JSON in UTF-8, since it holds a zero byte, as UTF-16 does");
    }
    const std::u8string folder = file.parent_path().u8string();
    return {std::move(text), {folder.begin(), folder.end()}};
}

pixweld::Graph make_graph(const pixweld::Context& context, const GraphSource& source) {
    pxw_graph_desc desc = PXW_INIT(pxw_graph_desc);
    desc.text = source.text.c_str();
    desc.folder = source.folder.c_str();
    return {context, desc};
}

bool have_same_nodes(const pixweld::Graph& one, const pixweld::Graph& other) {
    return std::ranges::equal(one.nodes(), other.nodes(), [](const auto& a, const auto& b) {
        return a.name == b.name && a.filter == b.filter;
    });
}

void check_ports(const pixweld::Graph& graph, uint32_t inputs) {
    if (graph.required_input_count() > inputs) {
        throw pixweld::Error(PXW_ERROR_GRAPH,
                             "the graph needs " + std::to_string(graph.required_input_count()) +
                                 " inputs, and this host gives it " + std::to_string(inputs));
    }
    if (graph.output_count() != 1) {
        throw pixweld::Error(PXW_ERROR_GRAPH, "the graph has " +
                                                  std::to_string(graph.output_count()) +
                                                  " outputs, and this host takes one");
    }
}

pxw_fraction time_from_seconds(double seconds) {
    constexpr int64_t nanoseconds = 1'000'000'000;
    constexpr double longest = 9e9; // What 64 bits hold. NaN fails the test too.
    return std::abs(seconds) < longest
               ? pxw_fraction{std::llround(seconds * nanoseconds), nanoseconds}
               : pxw_fraction{};
}

} // namespace hosts
