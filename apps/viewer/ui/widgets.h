#pragma once

#include "ui/icons.h"

#include <optional>
#include <string>
#include <vector>

/// The viewer's own widgets. `name` is the widget's in the report. Text is drawn as it is: it is
/// never a format or an ImGui label.
namespace viewer {

/// A part of the window, for as long as this lives.
class Panel {
public:
    Panel(const char* name, const ImRect& box, ImU32 fill, ImVec2 padding,
          ImGuiWindowFlags flags = fixed);
    ~Panel() { ImGui::End(); }
    Panel(const Panel&) = delete;
    Panel& operator=(const Panel&) = delete;

    static constexpr ImGuiWindowFlags fixed =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
};

/// Take a strip off one side of `rest`, and leave a hairline between the two.
ImRect cut_top(ImRect& rest, float height);
ImRect cut_bottom(ImRect& rest, float height);
ImRect cut_left(ImRect& rest, float width);
ImRect cut_right(ImRect& rest, float width);

ImRect item_box();
/// An invisible button. The cursor is left after it.
bool hot_spot(const std::string& name, const ImRect& box, const std::string& text = {});
/// Puts the next `width` of this line at the right edge.
void align_right(float width);

/// "blur_radius" as "Blur radius".
std::string title_of(std::string name);
float text_width(const std::string& text, Font font = Font::Plain);
/// One line, cut short if need be. `across` is 0 for the left, 0.5 the middle and 1 the right.
void draw_text(const ImRect& box, const std::string& text, ImU32 ink, Font font = Font::Plain,
               float across = 0);
/// A line as tall as a button.
void label(const std::string& text, ImU32 ink = color::text, Font font = Font::Plain,
           float most_width = FLT_MAX);
void paragraph(const std::string& text, ImU32 ink = color::dim, Font font = Font::Small);
/// For the last widget, once the pointer has rested on it.
void tip(const std::string& text);
/// Whether a tip will appear if nothing moves.
bool is_tip_coming();

enum class Look : uint8_t { Flat, Raised, Lit, Disabled };

bool button(const std::string& name, const std::string& text, Look look = Look::Raised,
            float width = 0);
bool icon_button(const std::string& name, Icon icon, const std::string& hint,
                 Look look = Look::Flat);
bool toggle(const std::string& name, bool is_on);
/// A row of a list or a menu.
bool list_row(const std::string& name, const std::string& text, bool is_chosen = false,
              float indent = 0);
std::optional<size_t> chooser(const std::string& name, const std::vector<std::string>& choices,
                              size_t chosen, float width);
/// Gives the new text when the user has finished changing it.
std::optional<std::string> text_field(const std::string& name, const std::string& text, float width,
                                      const char* hint = "");
/// Places are shares from 0 to 1. The track is lit from `origin` to the knob. While it is held, it
/// gives the place that it was dragged to.
std::optional<double> slider(const std::string& name, std::optional<double> share, double origin,
                             float width);

} // namespace viewer
