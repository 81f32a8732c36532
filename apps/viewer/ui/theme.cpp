#include "ui/theme.h"

#include <fontconfig/fontconfig.h>
#include <imgui_freetype.h>

#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>

namespace viewer {
namespace {

float screen_scale = 1;

void add_font(const char* wanted, float size) {
    // Latin, Greek, Cyrillic and punctuation.
    static constexpr std::array<ImWchar, 9> letters = {0x20,   0x24F,  0x370,  0x4FF, 0x1E00,
                                                       0x1EFF, 0x2010, 0x2027, 0};
    using Pattern = std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)>;
    const Pattern pattern(FcNameParse(reinterpret_cast<const FcChar8*>(wanted)), FcPatternDestroy);
    FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = {};
    const Pattern match(FcFontMatch(nullptr, pattern.get(), &result), FcPatternDestroy);
    FcChar8* file = nullptr;
    if (!match || FcPatternGetString(match.get(), FC_FILE, 0, &file) != FcResultMatch) {
        throw std::runtime_error("no font is installed; on Debian, install fonts-inter");
    }
    ImFontConfig config;
    FcPatternGetInteger(match.get(), FC_INDEX, 0, &config.FontNo);
    config.FontBuilderFlags = ImGuiFreeTypeBuilderFlags_LightHinting;
    ImGui::GetIO().Fonts->AddFontFromFileTTF(reinterpret_cast<const char*>(file), px(size), &config,
                                             letters.data());
}

void set_colors(ImGuiStyle& style) {
    const auto set = [&](ImU32 value, std::initializer_list<ImGuiCol> uses) {
        for (const ImGuiCol use : uses) {
            style.Colors[use] = ImGui::ColorConvertU32ToFloat4(value);
        }
    };
    set(0, {ImGuiCol_ScrollbarBg, ImGuiCol_ChildBg, ImGuiCol_NavHighlight});
    set(color::text, {ImGuiCol_Text});
    set(color::dim, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
    set(color::panel, {ImGuiCol_WindowBg, ImGuiCol_PopupBg});
    set(color::raised, {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_Separator});
    set(color::hovered,
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered, ImGuiCol_Border,
         ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive, ImGuiCol_ScrollbarGrab});
    set(color::faint, {ImGuiCol_ButtonActive, ImGuiCol_ScrollbarGrabHovered});
    set(color::accent_fill, {ImGuiCol_Header, ImGuiCol_TextSelectedBg});
    set(color::with_alpha(color::shade, 140), {ImGuiCol_ModalWindowDimBg});
}

} // namespace

void apply_theme(float scale) {
    screen_scale = scale;
    ImGui::GetIO().Fonts->FontBuilderIO = ImGuiFreeType::GetBuilderForFreeType();
    add_font("Inter,sans-serif", 16);
    add_font("Inter,sans-serif", 14);
    add_font("Inter,sans-serif:semibold", 17);
    add_font("monospace", 14);

    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowPadding = {12, 12};
    style.FramePadding = {8, 5};
    style.ItemSpacing = {8, 6};

    style.WindowMinSize = {1, 1};
    style.FrameRounding = style.GrabRounding = 5;
    style.PopupRounding = 6;
    style.ScrollbarSize = 10;
    style.ScaleAllSizes(scale);
    set_colors(style);
}

ImFont* font_of(Font font) { return ImGui::GetIO().Fonts->Fonts[static_cast<int>(font)]; }

float px(float length) { return std::round(length * screen_scale); }

} // namespace viewer
