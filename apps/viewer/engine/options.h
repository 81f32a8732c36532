#pragma once

#include <pixweld/pixweld.hpp>

#include <optional>

namespace viewer {

struct Options {
    std::vector<std::string> inputs;
    std::string graph_text;
    std::string graph_file;
    std::vector<std::string> settings; ///< Each is NODE.KEY=VALUE.
    std::vector<std::string> filter_folders;
    std::vector<std::string> plugins;
    bool compat_gpuimage = false;
    std::string backend;
    std::string device;

    // Of raw frames and cameras.
    uint32_t width = 0;
    uint32_t height = 0;
    std::string format;
    pxw_fraction rate = {};
    bool mjpeg = false;

    uint32_t window_width = 0;
    uint32_t window_height = 0;
    float scale = 0; ///< 0: the screen's.
    std::string report_file;

    [[nodiscard]] uint32_t graph_flags() const {
        return compat_gpuimage ? uint32_t{PXW_GRAPH_COMPAT_GPUIMAGE} : 0;
    }
};

/// `threads` is as in pxw_context_desc.
pixweld::Context open_context(const Options& options, uint32_t threads = 0);

/// Those that take --size and the like, which `pixweld run` refuses for others.
struct InputKinds {
    bool has_raw_frames = false;
    bool has_camera = false;
};

/// What `pixweld run` needs, besides the graph and the output, to work as the viewer does.
std::vector<std::string> run_arguments(const Options& options, std::span<const std::string> inputs,
                                       InputKinds kinds);

} // namespace viewer
