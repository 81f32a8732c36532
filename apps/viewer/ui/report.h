#pragma once

#include "engine/session.h"
#include "ui/theme.h"

/// What the window shows, by name, for a program that drives it: see --report in docs/viewer.md.
namespace viewer {

void clear_report();
void report(const std::string& name, const ImRect& box, const std::string& text = {});
/// Of the last widget, if it can be seen.
void report_item(const std::string& name, const std::string& text = {});
void write_report(const Path& path, const Session& session, uint64_t pause_presses);

} // namespace viewer
