#include "ui/dialogs.h"

#include "document/file_kinds.h"
#include "ui/report.h"
#include "ui/widgets.h"

namespace viewer {
namespace {

std::pair<Path, std::filesystem::file_time_type> with_its_time(const Path& path) {
    std::error_code missing;
    return {path, last_write_time(path, missing)};
}

Path with_default_extension(const Path& path, const std::string& extension) {
    return path.has_extension() ? path : Path(path.string() + extension);
}

} // namespace

void Dialogs::open(bool as_further_input) {
    dialog_ = {.title = as_further_input ? "Add an input" : "Open",
               .text = as_further_input
                           ? "A picture or a video."
                           : "A picture, a video, a graph, a shader or a colour table.",
               .chooser = FileChooser(session_.suggested_path("").remove_filename(), "Open", false),
               .on_chosen = [this, as_further_input](const Path& path) {
                   open_paths({path}, as_further_input);
               }};
}

void Dialogs::open_paths(const std::vector<std::string>& paths, bool as_further_inputs) {
    const Action action = [this, paths, as_further_inputs] {
        session_.open(paths, as_further_inputs);
    };
    const bool has_graph = std::ranges::any_of(
        paths, [](const std::string& path) { return kind_of(path) == FileKind::Graph; });
    has_graph ? unless_work_is_lost(action) : action();
}

void Dialogs::save(const Action& on_saved) {
    const Path& path = session_.graph_file();
    !path.empty() && with_its_time(path) == last_written_ ? write_graph(path, on_saved)
                                                          : save_as(on_saved);
}

void Dialogs::save_as(const Action& on_saved) {
    const Path start = session_.graph_file().empty() ? session_.suggested_path(".json")
                                                     : absolute(session_.graph_file());
    dialog_ = {
        .title = "Save the graph",
        .text = "As JSON if the name ends in .json, and as graph text for .txt or .graph.",
        .chooser = FileChooser(start, "Save", true),
        .on_chosen = [this, on_saved, start](const Path& chosen) {
            const Path path = chosen == start ? chosen : with_default_extension(chosen, ".json");
            if (path != start && kind_of(path) != FileKind::Graph) {
                session_.notice = {path.string() + ": a graph's name ends in .json, .txt or "
                                                   ".graph. To write the picture, use Export.",
                                   true};
            } else {
                unless_it_replaces(path, [this, path, on_saved] { write_graph(path, on_saved); });
            }
        }};
}

void Dialogs::write_graph(const Path& path, const Action& on_saved) {
    session_.save(path, [this, path, on_saved] {
        last_written_ = with_its_time(path);
        if (on_saved) {
            on_saved();
        }
    });
}

void Dialogs::export_result() {
    const Player::Status status = session_.player().status();
    const std::string extension = status.is_live ? ".png" : session_.result_extension();
    dialog_ = {.title = "Export the result",
               .text = status.has_video && !status.is_live
                           ? "A name such as .mp4 or .mkv gives the whole video; .png or .jpg "
                             "gives this frame."
                           : "The name gives the type: .png, .jpg, .webp or .tif.",
               .chooser = FileChooser(session_.suggested_path(extension), "Export", true),
               .on_chosen = [this, extension](const Path& chosen) {
                   const Path path = with_default_extension(chosen, extension);
                   unless_it_replaces(path, [this, path] { session_.start_export(path); });
               }};
}

void Dialogs::copy_command() {
    session_.copy_command([](const std::string& line) { ImGui::SetClipboardText(line.c_str()); });
}

void Dialogs::close() {
    const Action leave = [this] { unless_work_is_lost([this] { has_closed_ = true; }); };
    if (session_.export_progress() == nullptr) {
        leave();
    } else {
        dialog_ = {"An export is still running",
                   "If the viewer closes, its file is not written.",
                   {{"Close", leave}}};
    }
}

void Dialogs::unless_it_replaces(const Path& path, const Action& write) {
    if (std::error_code ignored; !exists(path, ignored)) {
        write();
    } else {
        dialog_ = {"Replace this file?", path.string() + " exists already.", {{"Replace", write}}};
    }
}

void Dialogs::unless_work_is_lost(const Action& action) {
    if (!session_.document().has_unsaved_changes()) {
        action();
    } else {
        dialog_ = {"Save the graph first?",
                   "It has changes that are not saved.",
                   {{"Discard", action}, {"Save", [this, action] { save(action); }}}};
    }
}

Dialogs::Action Dialogs::draw_answers() {
    const std::vector<Answer>& answers = dialog_->answers;
    ImGui::Spacing();
    ImGui::SetCursorPosX(ImGui::GetContentRegionMax().x - px(84) -
                         px(84 + 8) * static_cast<float>(answers.size()));
    if (button("cancel", "Cancel", Look::Raised, px(84))) {
        ImGui::CloseCurrentPopup();
    }
    Action chosen;
    for (const Answer& answer : answers) {
        ImGui::SameLine();
        if (button("answer/" + answer.name, answer.name,
                   &answer == &answers.back() ? Look::Lit : Look::Raised, px(84))) {
            chosen = answer.action;
        }
    }
    return chosen;
}

void Dialogs::draw() {
    if (!dialog_) {
        return;
    }
    if (std::exchange(dialog_->is_new, false)) {
        ImGui::OpenPopup("dialog");
    }
    ImGui::SetNextWindowPos(ImGui::GetIO().DisplaySize * ImVec2(0.5, 0.45F), ImGuiCond_Always,
                            {0.5, 0.5});
    ImGui::SetNextWindowSize({dialog_->chooser ? px(600) : px(420), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, px(20, 16));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, px(8));
    const bool is_open = ImGui::BeginPopupModal(
        "dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!is_open) {
        dialog_.reset();
        return;
    }
    label(dialog_->title, color::text, Font::Strong);
    report_item("dialog", dialog_->title);
    paragraph(dialog_->text);
    ImGui::Spacing();
    Action next;
    if (!dialog_->chooser) {
        next = draw_answers();
    } else if (const std::optional<Path> path = dialog_->chooser->draw()) {
        next = [on_chosen = dialog_->on_chosen, path] { on_chosen(*path); };
    }
    if (next || ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Escape))) {
        ImGui::CloseCurrentPopup();
    }
    ImGui::EndPopup();
    if (next) {
        dialog_.reset();
        next();
    }
}

} // namespace viewer
