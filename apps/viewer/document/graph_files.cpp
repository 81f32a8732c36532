#include "document/graph_files.h"

#include "../../../src/os/ascii.h"

#include <fmt/format.h>
#include <pixweld/media.h>

#include <algorithm>
#include <fstream>

namespace viewer {
namespace {

std::string read_text(const Path& path) {
    constexpr uintmax_t most_bytes = 4U << 20U;
    std::error_code error;
    const uintmax_t size = file_size(path, error);
    if (error) {
        throw std::runtime_error("cannot read: " + error.message());
    }
    if (size > most_bytes) {
        throw std::runtime_error("a graph file may be at most 4 MiB");
    }
    std::string text(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
        throw std::runtime_error("cannot read: " + std::generic_category().message(errno));
    }
    if (text.find('\0') != std::string::npos) {
        throw std::runtime_error("not graph text or JSON in UTF-8");
    }
    return text;
}

} // namespace

pixweld::Graph read_graph(const pixweld::Context& context, const Path& path) {
    try {
        return make_graph(context, read_text(path), folder_of(path));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(fmt::format("{}: {}", path.string(), error.what()));
    }
}

Path folder_of(const Path& path) { return weakly_canonical(absolute(path).parent_path()); }

std::string save_graph(const pixweld::Context& context, const DescribedGraph& described,
                       const Path& path) {
    const Path folder = folder_of(path);
    const bool is_json = extension_of(path) == ".json";
    std::string text = to_json(described.graph, described.infos, folder);
    std::string problem;
    try {
        text = make_graph(context, text, folder).save(is_json ? PXW_FORM_JSON : PXW_FORM_TEXT);
    } catch (const pixweld::Error& error) {
        problem = error.what();
        if (!is_json) {
            throw std::runtime_error("A graph with an error can be saved only as .json.\n" +
                                     problem);
        }
    }
    write_text(path, text + "\n");
    return problem;
}

void refuse_to_replace(const Path& path, const std::vector<std::string>& inputs,
                       const FilterInfos& infos) {
    std::vector<std::string> files = inputs;
    for (const auto& [call, info] : infos) {
        files.insert(files.end(), info->files, info->files + info->file_count);
    }
    for (const std::string& file : files) {
        if (std::error_code missing; equivalent(path, file, missing)) {
            throw std::runtime_error(path.string() +
                                     ": the graph reads this file; choose another name");
        }
    }
}

void write_text(const Path& path, const std::string& text) {
    pxw_file* file = nullptr;
    pixweld::check(pxw_file_create(path.c_str(), text.data(), text.size(), &file));
    const std::unique_ptr<pxw_file, decltype(&pxw_file_destroy)> owner(file, pxw_file_destroy);
    pixweld::check(pxw_file_write(&file, 1));
}

std::string extension_of(const Path& path) {
    return pxw::os::lower_case(path.extension().string());
}

} // namespace viewer
