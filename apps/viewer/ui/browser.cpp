#include "ui/browser.h"

#include "ui/pictures.h"
#include "ui/report.h"
#include "ui/widgets.h"

#include <fmt/format.h>
#include <imgui_stdlib.h>

#include <set>

namespace viewer {
namespace {

void add_entry(Session& session, const CatalogEntry& entry) {
    if (entry.info) {
        session.add(entry.name, {}, entry.info);
    } else {
        session.notice = {entry.error, true};
    }
}

} // namespace

void Browser::draw(Session& session, const ImRect& box) {
    const Panel panel("browser", box, color::panel, {0, 0});
    const std::string before = query_ + '\n' + family_;
    ImGui::SetCursorPos(px(12, 12));
    if (std::exchange(wants_focus_, false)) {
        ImGui::SetKeyboardFocusHere();
        if (ImGuiInputTextState* typing = ImGui::GetInputTextState(ImGui::GetID("##search"))) {
            typing->SelectAll();
        }
    }
    ImGui::SetNextItemWidth(box.GetWidth() - px(24 + 8 + 92));
    const bool is_entered = ImGui::InputTextWithHint("##search", "Search filters", &query_,
                                                     ImGuiInputTextFlags_EnterReturnsTrue |
                                                         ImGuiInputTextFlags_AutoSelectAll);
    report_item("search", query_);
    ImGui::SameLine();
    choose_family(session.catalog());

    const std::vector<const CatalogEntry*> found = search(session.catalog(), query_, family_);
    if (is_entered && !found.empty() && !query_.empty()) {
        add_entry(session, *found[0]);
    }
    ImGui::SetCursorPos(px(12, 46));
    ImGui::BeginChild("tiles");
    if (before != query_ + '\n' + family_) {
        ImGui::SetScrollY(0);
    }
    if (found.empty()) {
        paragraph(session.catalog().empty() ? "Reading the filters…"
                                            : "No filter matches. To add a shader or a colour "
                                              "table, drop its file on the window.");
        report_item("no_filters");
    }
    draw_tiles(session, found);
    ImGui::EndChild();
}

void Browser::choose_family(const std::vector<CatalogEntry>& catalog) {
    std::set<std::string> names = {""};
    for (const CatalogEntry& entry : catalog) {
        names.insert(entry.family());
    }
    std::vector<std::string> titles;
    titles.reserve(names.size());
    for (const std::string& name : names) {
        titles.push_back(name.empty() ? "All" : title_of(name));
    }
    if (const auto chosen =
            chooser("family", titles, std::distance(names.begin(), names.find(family_)), px(92))) {
        family_ = *std::next(names.begin(), static_cast<ptrdiff_t>(*chosen));
    }
}

void Browser::draw_tiles(Session& session, const std::vector<const CatalogEntry*>& found) {
    const float width = ImFloor((ImGui::GetWindowWidth() - px(12 + 8)) / 2);
    const ImVec2 size(width, ImFloor(width * 2 / 3) + px(24));
    std::vector<std::string> visible;
    std::string heading;
    bool is_row_open = false;
    for (const CatalogEntry* each : found) {
        const CatalogEntry& entry = *each;
        if (query_.empty() && std::exchange(heading, entry.family()) != entry.family()) {
            label(title_of(heading), color::text, Font::Strong);
            is_row_open = false;
        }
        if (std::exchange(is_row_open, !is_row_open)) {
            ImGui::SameLine();
        }
        if (!ImGui::IsRectVisible(size)) {
            ImGui::Dummy(size);
            continue;
        }
        visible.push_back(entry.name);
        if (draw_tile(entry, session.thumbnails().find(entry.name), size)) {
            add_entry(session, entry);
        }
    }
    session.thumbnails().want(std::move(visible));
}

bool Browser::draw_tile(const CatalogEntry& entry,
                        const std::shared_ptr<const Thumbnail>& thumbnail, ImVec2 size) {
    const bool is_pressed = ImGui::InvisibleButton(entry.name.c_str(), size);
    report_item("filter/" + entry.name);
    const bool is_hot = ImGui::IsItemHovered();
    ImRect frame = item_box();
    const ImRect caption = cut_bottom(frame, px(23));
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(frame.Min, frame.Max, color::well);

    Upload& upload = uploads_[entry.name];
    if (upload.thumbnail != thumbnail) {
        upload = {thumbnail, nullptr};
        if (thumbnail && thumbnail->shape.width != 0) {
            upload.texture = std::make_unique<Texture>(thumbnail->shape);
            upload.texture->upload(thumbnail->pixels.data());
        }
    }
    if (upload.texture) {
        const ImRect place =
            fit_within(frame, shape_of(*upload.texture, thumbnail->shape.pixel_aspect));
        draw_picture(*upload.texture, place, frame, px(6));
        report("thumbnail/" + entry.name, place);
    } else if (thumbnail) {
        draw_text(frame, "No preview", color::faint, Font::Small, 0.5);
    }
    if (is_hot) {
        list.AddRect(frame.Min, frame.Max, color::accent, 0, 0, px(2));
        const ImVec2 corner = frame.Max - px(15, 15);
        list.AddCircleFilled(corner, px(10), color::accent_fill);
        draw_icon(Icon::Plus, corner, color::text);
    }
    draw_text(caption, title_of(entry.name), is_hot ? color::text : color::dim, Font::Small);
    tip(fmt::format("{}\n{}{}", entry.name, entry.info ? entry.info->description : entry.error,
                    entry.info && thumbnail && !thumbnail->note.empty() ? "\n" + thumbnail->note
                                                                        : ""));
    return is_pressed;
}

} // namespace viewer
