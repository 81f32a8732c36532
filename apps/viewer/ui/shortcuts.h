#pragma once

#include "ui/browser.h"
#include "ui/canvas.h"
#include "ui/dialogs.h"

namespace viewer {

/// Before any widget, since one may end the typing that a key belongs to.
void obey_keys(Session& session, Dialogs& dialogs, Canvas& canvas, Browser& browser);

} // namespace viewer
