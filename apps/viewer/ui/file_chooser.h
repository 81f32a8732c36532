#pragma once

#include "document/graph_forms.h"

#include <optional>

namespace viewer {

/// The inside of a dialog that asks for a path.
class FileChooser {
public:
    /// `start` is a folder, and perhaps a name in it. `verb` is on the button.
    FileChooser(const Path& start, std::string verb, bool is_for_writing);

    /// Gives the path once it is chosen.
    std::optional<Path> draw();

private:
    struct Entry {
        bool is_file;
        std::string name;

        auto operator<=>(const Entry&) const = default;
    };

    void enter(const Path& folder);
    bool draw_entries();
    std::optional<Path> accept();

    std::string verb_;
    bool is_for_writing_;
    Path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    std::string problem_;
    bool wants_focus_ = true;
};

} // namespace viewer
