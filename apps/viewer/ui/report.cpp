#include "ui/report.h"

#include <nlohmann/json.hpp>

#include <fstream>

namespace viewer {
namespace {

struct Reported {
    std::string name;
    ImRect box;
    std::string text;
};

std::vector<Reported> reported;

} // namespace

void clear_report() { reported.clear(); }

void report(const std::string& name, const ImRect& box, const std::string& text) {
    reported.push_back({name, box, text});
}

void report_item(const std::string& name, const std::string& text) {
    if (ImGui::IsItemVisible()) {
        report(name, {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, text);
    }
}

void write_report(const Path& path, const Session& session, uint64_t pause_presses) {
    nlohmann::json root = {
        {"busy", session.is_busy()},
        {"pause_presses", pause_presses},
        {"kernels", session.stats().kernels_compiled + session.stats().kernels_from_disk},
        {"bytes_downloaded", session.stats().bytes_downloaded}};
    for (const auto& [name, box, text] : reported) {
        root["widgets"][name] = {{"box", {box.Min.x, box.Min.y, box.Max.x, box.Max.y}},
                                 {"text", text}};
    }
    // Not pxw_file_write, which waits for the disk.
    const Path staged = path.string() + ".part";
    if (!(std::ofstream(staged) << root.dump(-1, ' ', false,
                                             nlohmann::json::error_handler_t::replace)
                                << std::flush)) {
        throw std::runtime_error(path.string() +
                                 ": cannot write: " + std::generic_category().message(errno));
    }
    rename(staged, path);
}

} // namespace viewer
