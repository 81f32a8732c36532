#include "ui/widgets.h"

#include "ui/report.h"

#include <imgui_stdlib.h>

namespace viewer {
namespace {

constexpr float seconds_before_tip = 0.45F;

bool framed_button(const std::string& name, const std::string& text, Look look, float width) {
    const bool is_pressed = ImGui::InvisibleButton(name.c_str(), {width, ImGui::GetFrameHeight()});
    report_item(name, text);
    const bool is_hot = ImGui::IsItemHovered() && look != Look::Disabled;
    const ImU32 fill = look == Look::Lit      ? color::accent_fill
                       : is_hot               ? color::hovered
                       : look == Look::Raised ? color::raised
                                              : 0;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(item_box().Min, item_box().Max, fill, px(5));
    if (is_hot && look == Look::Lit) {
        list.AddRectFilled(item_box().Min, item_box().Max, color::with_alpha(color::text, 32),
                           px(5));
    }
    return is_pressed && look != Look::Disabled;
}

ImU32 ink_for(Look look) { return look == Look::Disabled ? color::faint : color::text; }

} // namespace

Panel::Panel(const char* name, const ImRect& box, ImU32 fill, ImVec2 padding,
             ImGuiWindowFlags flags) {
    ImGui::SetNextWindowPos(box.Min);
    ImGui::SetNextWindowSize(ImMax(box.GetSize(), {1, 1}));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, fill);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin(name, nullptr,
                 flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoFocusOnAppearing |
                     ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    report(name, box);
}

ImRect cut_top(ImRect& rest, float height) {
    const ImRect strip(rest.Min, {rest.Max.x, rest.Min.y + height});
    rest.Min.y = strip.Max.y + 1;
    return strip;
}

ImRect cut_bottom(ImRect& rest, float height) {
    const ImRect strip({rest.Min.x, rest.Max.y - height}, rest.Max);
    rest.Max.y = strip.Min.y - 1;
    return strip;
}

ImRect cut_left(ImRect& rest, float width) {
    const ImRect strip(rest.Min, {rest.Min.x + width, rest.Max.y});
    rest.Min.x = strip.Max.x + 1;
    return strip;
}

ImRect cut_right(ImRect& rest, float width) {
    const ImRect strip({rest.Max.x - width, rest.Min.y}, rest.Max);
    rest.Max.x = strip.Min.x - 1;
    return strip;
}

ImRect item_box() { return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}; }

bool hot_spot(const std::string& name, const ImRect& box, const std::string& text) {
    ImGui::SetCursorScreenPos(box.Min);
    const bool is_pressed = ImGui::InvisibleButton(name.c_str(), ImMax(box.GetSize(), {1, 1}));
    report_item(name, text);
    return is_pressed;
}

void align_right(float width) {
    ImGui::SameLine();
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() +
                         std::max(ImGui::GetContentRegionAvail().x - width, 0.0F));
}

std::string title_of(std::string name) {
    std::ranges::replace(name, '_', ' ');
    if (!name.empty()) {
        name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    }
    return name;
}

float text_width(const std::string& text, Font font) {
    return ImCeil(
        font_of(font)->CalcTextSizeA(font_of(font)->FontSize, FLT_MAX, 0, text.c_str()).x);
}

void draw_text(const ImRect& box, const std::string& text, ImU32 ink, Font font, float across) {
    const ImFont* face = font_of(font);
    std::string line = text.substr(0, text.find('\n'));
    if (text_width(line, font) > box.GetWidth() + 0.5F) {
        const char* end = nullptr;
        face->CalcTextSizeA(face->FontSize, box.GetWidth() - text_width("…", font), 0, line.c_str(),
                            nullptr, &end);
        line = std::string(line.c_str(), end) + "…";
    }
    const ImVec2 slack = box.GetSize() - ImVec2(text_width(line, font), face->FontSize);
    ImGui::GetWindowDrawList()->AddText(
        face, face->FontSize, ImFloor(box.Min + slack * ImVec2(across, 0.5)), ink, line.c_str());
}

void label(const std::string& text, ImU32 ink, Font font, float most_width) {
    ImGui::Dummy(
        {std::min(text_width(text, font), std::max(most_width, 0.0F)), ImGui::GetFrameHeight()});
    draw_text(item_box(), text, ink, font);
}

void paragraph(const std::string& text, ImU32 ink, Font font) {
    ImGui::PushFont(font_of(font));
    ImGui::PushStyleColor(ImGuiCol_Text, ink);
    ImGui::TextWrapped("%s", text.c_str());
    ImGui::PopStyleColor();
    ImGui::PopFont();
}

void tip(const std::string& text) {
    if (text.empty() || !ImGui::IsItemHovered() || ImGui::IsAnyMouseDown() ||
        GImGui->HoveredIdNotActiveTimer < seconds_before_tip) {
        return;
    }
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(10, 8));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(6));
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(320));
    paragraph(text, color::text);
    report_item("tip", text);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    ImGui::PopStyleVar(2);
}

bool is_tip_coming() {
    return GImGui->HoveredId != 0 && GImGui->HoveredId != GImGui->ActiveId &&
           GImGui->HoveredIdNotActiveTimer < seconds_before_tip;
}

bool button(const std::string& name, const std::string& text, Look look, float width) {
    const bool is_pressed =
        framed_button(name, text, look, width > 0 ? width : text_width(text) + px(20));
    draw_text(item_box(), text, ink_for(look), Font::Plain, 0.5);
    return is_pressed;
}

bool icon_button(const std::string& name, Icon icon, const std::string& hint, Look look) {
    const bool is_pressed = framed_button(name, hint, look, ImGui::GetFrameHeight());
    draw_icon(icon, item_box().GetCenter(), ink_for(look));
    tip(hint);
    return is_pressed;
}

bool toggle(const std::string& name, bool is_on) {
    const bool is_pressed = ImGui::InvisibleButton(name.c_str(), {px(32), ImGui::GetFrameHeight()});
    report_item(name, is_on ? "on" : "off");
    const ImVec2 middle = item_box().GetCenter();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(middle - px(16, 9), middle + px(16, 9),
                       is_on ? color::accent_fill : color::hovered, px(9));
    list.AddCircleFilled(middle + px(is_on ? 7 : -7, 0), px(6), is_on ? color::text : color::dim);
    return is_pressed;
}

bool list_row(const std::string& name, const std::string& text, bool is_chosen, float indent) {
    ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY())); // The name may hold a file's.
    const bool is_pressed =
        ImGui::Selectable("##row", is_chosen, ImGuiSelectableFlags_AllowDoubleClick, {0, px(20)});
    ImGui::PopID();
    report_item(name, text);
    draw_text({item_box().Min + ImVec2(px(6) + indent, 0), item_box().Max}, text, color::text);
    return is_pressed;
}

std::optional<size_t> chooser(const std::string& name, const std::vector<std::string>& choices,
                              size_t chosen, float width) {
    const std::string current = chosen < choices.size() ? choices[chosen] : "";
    if (framed_button(name, current, Look::Raised, width)) {
        ImGui::OpenPopup(name.c_str());
    }
    const ImRect box = item_box();
    draw_text({box.Min + px(8, 0), box.Max - px(22, 0)}, current, color::text);
    draw_icon(Icon::Down, {box.Max.x - px(13), box.GetCenter().y}, color::dim);

    const float height = std::min(px(26) * static_cast<float>(choices.size()) + px(10), px(400));
    const ImVec2 size(std::max(width, px(160)), height);
    ImGui::SetNextWindowPos(ImMin(box.GetBL() + px(0, 2), ImGui::GetIO().DisplaySize - size));
    ImGui::SetNextWindowSize(size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(8, 7));
    std::optional<size_t> picked;
    if (ImGui::BeginPopup(name.c_str())) {
        for (size_t i = 0; i < choices.size(); ++i) {
            picked = list_row("choice/" + choices[i], choices[i], i == chosen) ? i : picked;
        }
        ImGui::EndPopup();
    }
    ImGui::PopStyleVar();
    return picked;
}

std::optional<std::string> text_field(const std::string& name, const std::string& text, float width,
                                      const char* hint) {
    // ImGui forgets what was typed when another widget takes the click.
    static std::map<ImGuiID, std::string> drafts;
    const std::string hidden = "##" + name;
    const ImGuiID id = ImGui::GetID(hidden.c_str());
    std::string draft = text;
    ImGui::SetNextItemWidth(width);
    ImGui::InputTextWithHint(hidden.c_str(), hint, &draft, ImGuiInputTextFlags_AutoSelectAll);
    report_item(name, draft);
    if (ImGui::IsItemActive()) {
        drafts[id] = draft;
        return std::nullopt;
    }
    const auto kept = drafts.extract(id);
    const bool is_finished = !kept.empty() && ImGui::IsItemDeactivatedAfterEdit() &&
                             !ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape));
    return is_finished ? std::optional(kept.mapped()) : std::nullopt;
}

std::optional<double> slider(const std::string& name, std::optional<double> share, double origin,
                             float width) {
    const float radius = px(6);
    ImGui::InvisibleButton(name.c_str(), {std::max(width, 4 * radius), px(18)});
    const ImRect track(item_box().Min + ImVec2(radius, 0), item_box().Max - ImVec2(radius, 0));
    if (ImGui::IsItemVisible()) {
        report(name, track);
    }
    const auto place = [&](double at) {
        return ImVec2(ImLerp(track.Min.x, track.Max.x, ImSaturate(static_cast<float>(at))),
                      track.GetCenter().y);
    };
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(place(0) - px(6, 2), place(1) + px(6, 2), color::hovered, px(2));
    if (share) {
        list.AddRectFilled(place(std::min(origin, *share)) - px(0, 2),
                           place(std::max(origin, *share)) + px(0, 2), color::accent);
        const bool is_hot = ImGui::IsItemHovered() || ImGui::IsItemActive();
        list.AddCircleFilled(place(*share), is_hot ? px(7) : radius, color::text);
    }
    const ImGuiIO& io = ImGui::GetIO();
    // A press on the knob leaves the value alone until the pointer moves.
    const bool is_jump =
        ImGui::IsItemActivated() && (!share || std::abs(io.MousePos.x - place(*share).x) > radius);
    if (ImGui::IsItemActive() && (is_jump || io.MouseDelta.x != 0)) {
        return ImSaturate((io.MousePos.x - track.Min.x) / track.GetWidth());
    }
    return std::nullopt;
}

} // namespace viewer
