#pragma once

#include "engine/session.h"
#include "ui/theme.h"

namespace viewer {

/// The pixel under the pointer.
struct Probe {
    int x;
    int y;
    std::array<float, 4> value;
    std::array<float, 4> on_screen;
    pxw_format format;
};

/// The picture, with its zoom and its divider.
class Canvas {
public:
    void draw(Session& session, const ImRect& box);

    [[nodiscard]] const std::optional<Probe>& probe() const { return probe_; }
    [[nodiscard]] float zoom() const { return zoom_; }
    [[nodiscard]] bool is_fitted() const { return is_fitted_; }
    void fit() { is_fitted_ = true; }
    void zoom_to(float zoom);
    /// To the next power of two.
    void step_zoom(bool is_in);

private:
    void draw_result(Session& session, const Shown& shown, const ImRect& box);
    ImRect place_picture(ImVec2 shape, const ImRect& box);
    void navigate(const ImRect& place, const ImRect& box);
    void drag_divider(const ImRect& visible);

    bool is_fitted_ = true;
    float zoom_ = 1;
    ImVec2 focus_ = {0.5, 0.5}; ///< What is in the middle, as shares of the picture.
    float divider_ = 0.5;       ///< A share of what is visible.
    std::optional<Probe> probe_;
};

} // namespace viewer
