#pragma once

#include "engine/session.h"
#include "ui/theme.h"

namespace viewer {

/// The list of filters, with their thumbnails.
class Browser {
public:
    void draw(Session& session, const ImRect& box);
    void focus_search() { wants_focus_ = true; }

private:
    struct Upload {
        std::shared_ptr<const Thumbnail> thumbnail;
        std::unique_ptr<Texture> texture;
    };

    void choose_family(const std::vector<CatalogEntry>& catalog);
    void draw_tiles(Session& session, const std::vector<const CatalogEntry*>& found);
    bool draw_tile(const CatalogEntry& entry, const std::shared_ptr<const Thumbnail>& thumbnail,
                   ImVec2 size);

    std::string query_;
    std::string family_;
    bool wants_focus_ = false;
    std::map<std::string, Upload> uploads_;
};

} // namespace viewer
