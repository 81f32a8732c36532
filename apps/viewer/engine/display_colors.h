#pragma once

#include <pixweld/pixweld.hpp>

#include <map>
#include <mutex>
#include <optional>

namespace viewer {

bool is_hdr(const pxw_frame& frame);

/// Converts HDR, wide primaries and ICC profiles for an sRGB screen. Any thread may use it.
class DisplayColors {
public:
    /// Run `graph` from `source` to a frame like `target`, which is RGBA8.
    struct Conversion {
        pixweld::Graph& graph;
        pixweld::Frame source;
        pixweld::Frame target;
        const char* note; ///< For the user.
    };

    explicit DisplayColors(const pixweld::Context& context) : context_(context) {}

    /// Nothing if the frame's numbers can be shown as they are.
    std::optional<Conversion> conversion_of(const pxw_frame& frame);

private:
    /// With no profile, it goes by tags. Null for a profile that is sRGB, or cannot be used.
    pixweld::Graph* graph_for(std::string_view profile);

    const pixweld::Context& context_;
    std::mutex mutex_;
    std::map<std::string, std::optional<pixweld::Graph>, std::less<>> graphs_;
};

} // namespace viewer
