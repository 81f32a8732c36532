#pragma once

#include "engine/session.h"
#include "ui/canvas.h"
#include "ui/dialogs.h"

/// The parts of the window that keep no state of their own. Those that take `rest` cut their room
/// from it, if they have something to show.
namespace viewer {

void draw_toolbar(Session& session, Dialogs& dialogs, Canvas& canvas, const ImRect& box);
void draw_status_bar(Session& session, const Canvas& canvas, const ImRect& box);
void draw_histogram(const Session& session, const ImRect& box);
/// The selected node's controls.
void draw_inspector(Session& session, const ImRect& box);
void draw_transport(Player& player, ImRect& rest);
void draw_errors(Session& session, ImRect& rest);

} // namespace viewer
