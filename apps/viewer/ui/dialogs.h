#pragma once

#include "engine/session.h"
#include "ui/file_chooser.h"

namespace viewer {

/// Opening, saving, exporting and closing, with the questions that keep work from being lost.
class Dialogs {
public:
    explicit Dialogs(Session& session) : session_(session) {}

    void open(bool as_further_input);
    void open_paths(const std::vector<std::string>& paths, bool as_further_inputs);
    /// Asks for a name, unless the viewer was the last to write the graph's file.
    void save(const std::function<void()>& on_saved = {});
    void save_as(const std::function<void()>& on_saved = {});
    void export_result();
    void copy_command();
    void close();

    void draw();
    [[nodiscard]] bool is_asking() const { return dialog_.has_value(); }
    [[nodiscard]] bool has_closed() const { return has_closed_; }

private:
    using Action = std::function<void()>;
    struct Answer {
        std::string name;
        Action action;
    };
    struct Dialog {
        std::string title;
        std::string text;
        std::vector<Answer> answers = {}; ///< Besides Cancel. The last is the one to suggest.
        std::optional<FileChooser> chooser = {};
        std::function<void(const Path&)> on_chosen = {};
        bool is_new = true;
    };

    void write_graph(const Path& path, const Action& on_saved);
    void unless_it_replaces(const Path& path, const Action& write);
    void unless_work_is_lost(const Action& action);
    Action draw_answers();

    Session& session_;
    std::optional<Dialog> dialog_;
    std::pair<Path, std::filesystem::file_time_type> last_written_;
    bool has_closed_ = false;
};

} // namespace viewer
