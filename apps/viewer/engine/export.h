#pragma once

#include "document/graph_forms.h"
#include "engine/pool.h"

#include <atomic>
#include <optional>

namespace viewer {

/// The `pixweld` that lies beside this program.
Path command_path();
/// "pixweld" if a shell would find that one, and else its path.
std::string command_name();

struct ExportProgress {
    std::atomic<bool> is_cancelled = false;
    std::atomic<uint64_t> frames = 0;
};

/// Has `pixweld run` write `path`, so that an export is what the command gives, sound and all. It
/// waits, and gives its warnings, or nothing if it was cancelled. Then, as after a failure, `path`
/// is as it was.
std::optional<std::string> export_by_command(std::vector<std::string> arguments,
                                             const std::string& graph, const Path& path,
                                             ExportProgress& progress);

/// Writes a frame that is on the device, and gives any warning.
std::string export_picture(const pixweld::Context& context, const pxw_frame& picture,
                           const Path& path);

} // namespace viewer
