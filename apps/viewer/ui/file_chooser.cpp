#include "ui/file_chooser.h"

#include "ui/report.h"
#include "ui/widgets.h"

#include <imgui_stdlib.h>

namespace viewer {

FileChooser::FileChooser(const Path& start, std::string verb, bool is_for_writing)
    : verb_(std::move(verb)), is_for_writing_(is_for_writing), name_(start.filename()) {
    enter(start.parent_path());
}

void FileChooser::enter(const Path& folder) {
    std::error_code error;
    std::vector<Entry> entries;
    for (std::filesystem::directory_iterator each(folder, error), end; !error && each != end;
         each.increment(error)) {
        if (const std::string name = each->path().filename(); !name.starts_with('.')) {
            std::error_code dangling;
            entries.push_back({!each->is_directory(dangling), name});
        }
    }
    problem_ = error ? folder.string() + ": " + error.message() : "";
    if (!error) {
        std::sort(entries.begin(), entries.end());
        entries_ = std::move(entries);
        folder_ = canonical(folder, error);
    }
}

/// Gives true for a double click on a file.
bool FileChooser::draw_entries() {
    std::optional<Entry> clicked;
    ImGui::PushID(folder_.c_str()); // Each folder has its own scroll.
    ImGui::PushStyleColor(ImGuiCol_ChildBg, color::well);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(8, 8));
    ImGui::BeginChild("entries", {0, px(280)}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            const Entry& entry = entries_[i];
            if (list_row("file/" + entry.name, entry.name, entry.name == name_, px(24))) {
                clicked = entry;
            }
            if (!entry.is_file) {
                draw_icon(Icon::Folder, {item_box().Min.x + px(14), item_box().GetCenter().y},
                          color::accent);
            }
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    ImGui::PopID();
    if (!clicked) {
        return false;
    }
    const bool is_double = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    if (clicked->is_file) {
        return std::exchange(name_, clicked->name) == clicked->name && is_double;
    }
    if (!is_double) { // The first click of the two has entered a folder already.
        enter(folder_ / clicked->name);
    }
    return false;
}

std::optional<Path> FileChooser::accept() {
    const char* home = std::getenv("HOME");
    Path path =
        name_.starts_with("~/") && home != nullptr ? Path(home) / name_.substr(2) : folder_ / name_;
    std::error_code ignored;
    wants_focus_ = true;
    if (is_directory(path, ignored)) {
        enter(path);
        name_.clear();
    } else if (is_for_writing_ ? is_directory(path.parent_path(), ignored)
                               : exists(path, ignored)) {
        return path;
    } else {
        problem_ = is_for_writing_ ? "There is no folder " + path.parent_path().string()
                                   : "There is no file " + path.string();
    }
    return std::nullopt;
}

std::optional<Path> FileChooser::draw() {
    if (icon_button("parent_folder", Icon::Up, "The folder above", Look::Raised)) {
        enter(folder_.parent_path());
    }
    ImGui::SameLine();
    label(folder_, color::dim, Font::Plain, ImGui::GetContentRegionAvail().x);
    report_item("folder", folder_);
    bool is_accepted = draw_entries();
    if (std::exchange(wants_focus_, false)) {
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - px(2 * (84 + 8)));
    is_accepted |= ImGui::InputTextWithHint("##name", "A name or a path", &name_,
                                            ImGuiInputTextFlags_EnterReturnsTrue |
                                                ImGuiInputTextFlags_AutoSelectAll);
    report_item("file_name", name_);
    ImGui::SameLine();
    if (button("cancel", "Cancel", Look::Raised, px(84))) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::SameLine();
    is_accepted |= button("accept", verb_, name_.empty() ? Look::Disabled : Look::Lit, px(84));
    if (!problem_.empty()) {
        paragraph(problem_, color::error);
        report_item("file_problem", problem_);
    }
    return is_accepted ? accept() : std::nullopt;
}

} // namespace viewer
