#include "recipe.h"

#include "filter_files.h"
#include "ledger.h"
#include "whole_file.h"

#include <fmt/core.h>

#include <filesystem>

namespace cli {
namespace {

/// By its content, unless it is large or can be read only once.
std::string version_of(const std::string& path) {
    constexpr uintmax_t largest_read = 64U << 20U;
    std::error_code no_size;
    const bool is_read = std::filesystem::file_size(path, no_size) <= largest_read;
    return fmt::format("{} ", hash_of(is_read ? read_whole_file(path) : stamp_of(path)));
}

} // namespace

uint64_t recipe_of(const pixweld::Context& context, const pixweld::Graph& graph,
                   const Options& options) {
    std::string versions;
    for (const std::string& path : files_read_by(context, graph)) {
        versions += version_of(path);
    }
    for (const std::vector<std::string>* paths : {&options.plugins, &options.inputs}) {
        for (const std::string& path : *paths) {
            versions += version_of(path);
        }
    }
    const auto [x, y, width, height] = options.region.value_or(pxw_rect{});
    return hash_of(fmt::format("{} {} {} {} {} {} {} {},{},{},{} {}{}", pxw_version(),
                               options.raw_alpha, options.compat_gpuimage, options.quality,
                               options.lossless, options.effort, options.depth, x, y, width, height,
                               versions, graph.save()));
}

} // namespace cli
