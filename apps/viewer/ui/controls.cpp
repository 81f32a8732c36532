#include "ui/controls.h"

#include "document/values.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>

#include <cmath>

namespace viewer {
namespace {

class Control {
public:
    Control(Session& session, const pxw_param_info& param)
        : session_(session), param_(param), key_(param.name),
          text_(value_text(*session.selected_node(), param)),
          numbers_(parse_numbers(param, text_)) {}

    void draw() {
        const size_t count = size_t{param_.components} * param_.max_elements;
        const bool is_set = numbers_ && !numbers_->empty();
        const bool is_vector =
            param_.max_elements == 1 && param_.columns == 0 && !is_boolean(param_);
        if (is_set && count == 1 && is_boolean(param_)) {
            draw_switch();
        } else if (is_set && count == 1 && param_.choice_count != 0) {
            draw_choices();
        } else if (is_set && param_.control == std::string_view("color")) {
            draw_color();
        } else if (numbers_ && is_vector && param_.choice_count == 0) {
            draw_sliders();
        } else if (is_set && !is_list(param_) && !is_boolean(param_) && count <= 16) {
            draw_grid();
        } else {
            draw_as_text();
        }
    }

private:
    void set_text(const std::string& text) { session_.set(session_.selected, param_, text); }
    void set_numbers(const Numbers& numbers) { set_text(spell_numbers(param_, numbers)); }

    /// Leaves the cursor where a widget of this width ends the line.
    void draw_name(float width) {
        const std::string usual = default_text(param_);
        const bool is_changed = text_ != usual;
        const float room = ImGui::GetContentRegionAvail().x - width - (is_changed ? px(34) : px(6));
        ImGui::InvisibleButton("name", {std::max(room, 1.0F), ImGui::GetFrameHeight()});
        draw_text(item_box(), title_of(key_), is_changed ? color::text : color::dim);
        tip(key_ + "\n" + param_.description);
        if (is_changed) {
            ImGui::SameLine(0, px(4));
            if (icon_button("reset/" + key_, Icon::Undo, "Back to " + usual)) {
                set_text(usual);
            }
        }
        ImGui::SameLine(0, 0);
        ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - width);
    }

    void draw_field(float width) {
        const char* hint = is_list(param_) ? "none" : "unset";
        if (const auto typed =
                text_field("value/" + key_, text_ == "null" ? "" : text_, width, hint)) {
            const std::optional<Numbers> numbers = parse_numbers(param_, *typed);
            // What is no plain value is for the library to judge: keyframes, a result, or a slip.
            numbers ? set_numbers(*numbers)
                    : set_text(typed->empty() ? default_text(param_) : *typed);
        }
    }

    void draw_switch() {
        draw_name(px(32));
        if (const bool is_on = numbers_->front() != 0; toggle("switch/" + key_, is_on)) {
            set_text(is_on ? "false" : "true");
        }
    }

    void draw_choices() {
        draw_name(px(136));
        const std::vector<std::string> choices(param_.choices,
                                               param_.choices + param_.choice_count);
        if (const auto chosen = chooser("choose/" + key_, choices,
                                        static_cast<size_t>(numbers_->front()), px(136))) {
            set_text(choices[*chosen]);
        }
    }

    void draw_color() {
        draw_name(px(68));
        const bool is_picking = session_.picked_key == key_;
        const bool can_pick = !session_.player().locations().empty();
        if (icon_button("pick/" + key_, Icon::Pipette, "Pick from the picture",
                        is_picking ? Look::Lit
                        : can_pick ? Look::Flat
                                   : Look::Disabled)) {
            session_.picked_key = is_picking ? "" : key_;
        }
        std::array<float, 4> rgba = {0, 0, 0, 1};
        std::ranges::transform(*numbers_, rgba.begin(),
                               [](double number) { return static_cast<float>(number); });
        const ImGuiColorEditFlags flags =
            ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop |
            ImGuiColorEditFlags_NoOptions |
            (numbers_->size() == 4
                 ? ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_AlphaPreviewHalf
                 : ImGuiColorEditFlags_NoAlpha);
        ImGui::SameLine(0, px(4));
        ImGui::PushStyleColor(ImGuiCol_FrameBg, color::faint); // Its outline.
        if (ImGui::ColorButton("swatch", {rgba[0], rgba[1], rgba[2], rgba[3]}, flags,
                               {px(38), ImGui::GetFrameHeight()})) {
            ImGui::OpenPopup("picker");
        }
        ImGui::PopStyleColor();
        report_item("color/" + key_, text_);
        if (ImGui::BeginPopup("picker")) {
            ImGui::SetNextItemWidth(px(240));
            if (ImGui::ColorPicker4(
                    "##picker", rgba.data(),
                    flags | ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_NoSmallPreview |
                        ImGuiColorEditFlags_DisplayRGB | ImGuiColorEditFlags_DisplayHex)) {
                std::transform(rgba.begin(), rgba.begin() + std::ssize(*numbers_),
                               numbers_->begin(),
                               [&](float number) { return settle_number(param_, number, 1e-4); });
                set_numbers(*numbers_);
            }
            report_item("color_picker");
            ImGui::EndPopup();
        }
    }

    void draw_sliders() {
        const uint32_t count = param_.components;
        const float width = count == 1 ? px(68) : px(136);
        draw_name(width);
        draw_field(width);
        const double low = param_.range_min;
        const double span = param_.range_max - low;
        if (span <= 0 || !std::isfinite(span)) {
            return;
        }
        const double step = is_whole(param_) ? 1 : std::pow(10, std::floor(std::log10(span)) - 2);
        for (uint32_t i = 0; i < count; ++i) {
            ImGui::SetCursorPosY(ImGui::GetCursorPosY() - px(4));
            const double usual = i < param_.default_count ? param_.defaults[i] : low;
            const auto share =
                numbers_->empty() ? std::nullopt : std::optional(((*numbers_)[i] - low) / span);
            const std::string name =
                count == 1 ? "slider/" + key_ : fmt::format("slider/{}/{}", key_, i);
            if (const auto moved =
                    slider(name, share, (usual - low) / span, ImGui::GetContentRegionAvail().x)) {
                const double number = settle_number(param_, low + *moved * span, step);
                numbers_->resize(count, number);
                (*numbers_)[i] = number;
                set_numbers(*numbers_);
            }
        }
    }

    void draw_grid() {
        draw_name(0);
        ImGui::NewLine();
        const uint32_t columns = param_.columns != 0     ? param_.columns
                                 : param_.components > 1 ? param_.components
                                                         : 2;
        const float width =
            (ImGui::GetContentRegionAvail().x + px(4)) / static_cast<float>(columns) - px(4);
        for (size_t i = 0; i < numbers_->size(); ++i) {
            if (i % columns != 0) {
                ImGui::SameLine(0, px(4));
            }
            double& number = (*numbers_)[i];
            ImGui::PushID(static_cast<int>(i));
            ImGui::SetNextItemWidth(width);
            const auto speed = static_cast<float>((param_.range_max - param_.range_min) / 400);
            if (ImGui::DragScalar("##number", ImGuiDataType_Double, &number, speed, nullptr,
                                  nullptr, is_whole(param_) ? "%.0f" : "%.3f")) {
                number = settle_number(param_, number, 1e-6);
                set_numbers(*numbers_);
            }
            report_item(fmt::format("number/{}/{}", key_, i));
            ImGui::PopID();
        }
    }

    void draw_as_text() {
        const bool takes_points = numbers_ && is_list(param_) &&
                                  std::string_view(param_.control).starts_with("point") &&
                                  numbers_->size() < size_t{2} * param_.max_elements;
        draw_name(takes_points ? ImGui::GetFrameHeight() : 0);
        if (!takes_points) {
            ImGui::NewLine();
        } else if (icon_button("add_point/" + key_, Icon::Plus,
                               "Add a point, to drag on the picture", Look::Raised)) {
            numbers_->insert(numbers_->end(), {0.5, 0.5});
            set_numbers(*numbers_);
        }
        draw_field(ImGui::GetContentRegionAvail().x);
    }

    Session& session_;
    const pxw_param_info& param_;
    std::string key_;
    std::string text_;
    std::optional<Numbers> numbers_;
};

} // namespace

void draw_control(Session& session, const pxw_param_info& param) {
    ImGui::PushID(param.name);
    Control(session, param).draw();
    ImGui::PopID();
}

} // namespace viewer
