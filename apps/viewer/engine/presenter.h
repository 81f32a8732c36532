#pragma once

#include "engine/display_colors.h"
#include "engine/pool.h"
#include "engine/texture.h"

#include <pixweld/external.h>

namespace viewer {

/// The counts of red, green, blue and alpha at each of 256 levels.
using Histogram = std::vector<double>;

struct Presented {
    std::shared_ptr<const Texture> texture;    ///< With the picture's own numbers.
    std::shared_ptr<const Texture> for_screen; ///< The same one, unless its colours are converted.
    const char* color_note = "";               ///< How they are.
    pxw_route route = 0;
    Histogram histogram = {};
};

/// Takes pictures from the device to textures, by the best route that the drivers have. That is a
/// graph of its own, so that the passes and times of the user's graph are its own too.
class Presenter {
public:
    explicit Presenter(const pixweld::Context& context);

    /// These two compile for frames like this one, on any thread.
    void prepare_result(const pxw_frame& result);
    void prepare_original(const pxw_frame& input);

    /// These two need a current OpenGL context. The histogram is counted on the device.
    Presented present_result(const pxw_frame& result, Pool<Texture>& textures);
    Presented present_original(const pxw_frame& input, Pool<Texture>& textures);

private:
    void prepare(pixweld::Graph& graph, const pxw_frame& source);
    Presented present(pixweld::Graph& graph, const pxw_frame& source, Pool<Texture>& textures);

    DisplayColors colors_;
    pixweld::Graph counting_;
    pixweld::Graph plain_;
};

} // namespace viewer
