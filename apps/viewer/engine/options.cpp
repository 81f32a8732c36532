#include "engine/options.h"

#include <fmt/format.h>
#include <pixweld/media.h>

#include <filesystem>

namespace viewer {

pixweld::Context open_context(const Options& options, uint32_t threads) {
    std::vector<const char*> folders;
    folders.reserve(options.filter_folders.size());
    for (const std::string& folder : options.filter_folders) {
        folders.push_back(folder.c_str());
    }
    pxw_context_desc desc = PXW_INIT(pxw_context_desc);
    desc.backend = options.backend.empty() ? nullptr : options.backend.c_str();
    desc.device = options.device.empty() ? nullptr : options.device.c_str();
    desc.threads = threads;
    desc.filter_folders = folders.data();
    desc.filter_folder_count = static_cast<uint32_t>(folders.size());
    desc.load_image = pxw_image_load;
    desc.log = [](pxw_log_level /*level*/, const char* message, void* /*user*/) {
        std::fprintf(stderr, "pixweld: %s\n", message);
    };
    pixweld::Context context(desc);
    for (const std::string& plugin : options.plugins) {
        context.load_plugin(plugin);
    }
    return context;
}

std::vector<std::string> run_arguments(const Options& options, std::span<const std::string> inputs,
                                       InputKinds kinds) {
    std::vector<std::string> words;
    const auto add = [&](const char* option, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {option, value});
        }
    };
    for (const std::string& input : inputs) {
        add("-i", input);
    }
    for (const std::string& folder : options.filter_folders) {
        add("--filter-path", std::filesystem::absolute(folder));
    }
    for (const std::string& plugin : options.plugins) {
        add("--plugin", std::filesystem::absolute(plugin));
    }
    add("--compat", options.compat_gpuimage ? "gpuimage" : "");
    add("--backend", options.backend);
    add("--device", options.device);
    if (kinds.has_raw_frames || kinds.has_camera) {
        const auto [frames, seconds] = options.rate;
        add("--size",
            options.width != 0 ? fmt::format("{}x{}", options.width, options.height) : "");
        add("--format", options.format);
        add("--rate", frames != 0 ? fmt::format("{}/{}", frames, seconds) : "");
        if (options.mjpeg && kinds.has_camera) {
            words.emplace_back("--mjpeg");
        }
    }
    return words;
}

} // namespace viewer
