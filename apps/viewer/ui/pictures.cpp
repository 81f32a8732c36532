#include "ui/pictures.h"

#include "engine/clip.h"

namespace viewer {
namespace {

void draw_checkerboard(ImDrawList& list, const ImRect& box, float square) {
    list.AddRectFilled(box.Min, box.Max, IM_COL32(153, 153, 153, 255));
    const ImVec2 counts = box.GetSize() / square;
    for (int row = 0; static_cast<float>(row) < counts.y; ++row) {
        for (int column = row % 2; static_cast<float>(column) < counts.x; column += 2) {
            const ImVec2 corner =
                box.Min + ImVec2(static_cast<float>(column), static_cast<float>(row)) * square;
            list.AddRectFilled(corner, ImMin(corner + ImVec2(square, square), box.Max),
                               IM_COL32(102, 102, 102, 255));
        }
    }
}

} // namespace

ImVec2 size_of(const Texture& texture) {
    return {static_cast<float>(texture.width), static_cast<float>(texture.height)};
}

ImVec2 shape_of(const Texture& texture, pxw_fraction pixel_aspect) {
    const auto aspect = static_cast<float>(value_of(pixel_aspect));
    return size_of(texture) * ImVec2(aspect > 0 ? aspect : 1, 1);
}

ImRect fit_within(const ImRect& room, ImVec2 shape) {
    const float zoom = std::min(room.GetWidth() / shape.x, room.GetHeight() / shape.y);
    const ImVec2 size = ImMax(ImFloor(shape * zoom + ImVec2(0.5, 0.5)), {1, 1});
    const ImVec2 corner = ImFloor(room.GetCenter() - size / 2);
    return {corner, corner + size};
}

void draw_picture(const Texture& texture, const ImRect& place, ImRect clip, float square) {
    clip.ClipWithFull(place);
    if (clip.GetArea() <= 0) {
        return;
    }
    ImDrawList& list = *ImGui::GetWindowDrawList();
    draw_checkerboard(list, clip, square);
    // From here on, the user is looking at pixels and not at the picture.
    constexpr float blocky_zoom = 2;
    const float zoom = place.GetHeight() / size_of(texture).y;
    texture.enlarge_smoothly(zoom < blocky_zoom && place.GetWidth() > size_of(texture).x);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how ImGui names a texture.
    list.AddImage(reinterpret_cast<ImTextureID>(uintptr_t{texture.name()}), clip.Min, clip.Max,
                  (clip.Min - place.Min) / place.GetSize(),
                  (clip.Max - place.Min) / place.GetSize());
}

} // namespace viewer
