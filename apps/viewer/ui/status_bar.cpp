#include "ui/panels.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

namespace viewer {
namespace {

void draw_field_at_left(const std::string& name, const std::string& text, ImRect& rest, ImU32 ink,
                        Font font = Font::Small) {
    const ImRect box =
        cut_left(rest, std::clamp(text_width(text, font), 0.0F, std::max(rest.GetWidth(), 0.0F)));
    rest.Min.x += px(16);
    draw_text(box, text, ink, font);
    report(name, box, text);
}

void draw_probe(const Probe& probe, ImRect& rest) {
    const auto [red, green, blue, alpha] = probe.on_screen;
    const ImVec2 middle = cut_left(rest, px(20)).GetCenter() - px(4, 0);
    ImGui::GetWindowDrawList()->AddRectFilled(middle - px(6, 6), middle + px(6, 6),
                                              ImGui::GetColorU32({red, green, blue, 1}), px(3));
    std::string text = fmt::format("{}, {} ", probe.x, probe.y);
    for (size_t i = 0; i < probe.value.size(); ++i) {
        text += probe.format == PXW_RGBA32F
                    ? fmt::format(" {} {:.4f}", "RGBA"[i], probe.value[i])
                    : fmt::format(" {} {:<3.0f}", "RGBA"[i],
                                  probe.value[i] * (probe.format == PXW_RGBA8 ? 255.0F : 65535.0F));
    }
    draw_field_at_left("pixel", text, rest, color::text, Font::Code);
}

void draw_device(const Session& session, ImRect& rest) {
    const pxw_route route = session.shown() != nullptr ? session.shown()->result.route : 0;
    const pxw_device_info& device = session.device();
    const bool is_host_copy = route == PXW_ROUTE_HOST_COPY;
    const std::string way = route == 0 || device.kind == PXW_DEVICE_CPU ? ""
                            : is_host_copy                              ? "  ·  read back"
                                                                        : "  ·  no readback";
    const std::string text = device.backend + way;
    hot_spot("device", cut_right(rest, text_width(text, Font::Small)), text);
    rest.Max.x -= px(16);
    draw_text(item_box(), text, color::dim, Font::Small);
    tip(device.name +
        std::string(way.empty() ? ""
                    : is_host_copy
                        ? "\nThe drivers cannot share, so each frame passes through host memory."
                        : "\nFrames reach the window without leaving the device."));
}

void draw_export_progress(ExportProgress& progress, ImRect& rest) {
    const uint64_t frames = progress.frames;
    draw_field_at_left("exporting",
                       frames > 1 ? fmt::format("Exporting… {} frames", frames) : "Exporting…",
                       rest, color::accent);
    if (hot_spot("cancel_export", cut_left(rest, text_width("Cancel", Font::Small)))) {
        progress.is_cancelled = true;
    }
    rest.Min.x += px(16);
    draw_text(item_box(), "Cancel", ImGui::IsItemHovered() ? color::error : color::text,
              Font::Small);
}

} // namespace

void draw_status_bar(Session& session, const Canvas& canvas, const ImRect& box) {
    const Panel panel("status_bar", box, color::panel, {0, 0});
    ImRect rest(box.Min + px(12, 0), box.Max - px(12, 0));
    draw_device(session, rest);
    if (const Shown* shown = session.shown(); shown != nullptr && shown->result.texture) {
        draw_field_at_left(
            "size",
            fmt::format("{} × {}", shown->result.texture->width, shown->result.texture->height),
            rest, color::dim);
        if (const std::string note = shown->result.color_note; !note.empty()) {
            hot_spot("colors", cut_right(rest, text_width(note, Font::Small)), note);
            rest.Max.x -= px(16);
            draw_text(item_box(), note, color::dim, Font::Small);
            tip("Converted for the screen alone. Pixel values, the histogram and exports are not.");
        }
    }
    if (ExportProgress* progress = session.export_progress()) {
        draw_export_progress(*progress, rest);
    }
    if (canvas.probe()) {
        draw_probe(*canvas.probe(), rest);
    }
    if (session.is_compile_slow()) {
        draw_field_at_left("compiling", "Compiling…", rest, color::accent);
    }
    if (session.notice.is_news()) {
        draw_field_at_left("notice", session.notice.text, rest, color::green);
    }
}

} // namespace viewer
