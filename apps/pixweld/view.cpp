// Hands over to pixweld-view, which is a program of its own so that this one needs no display.
#include "commands.h"
#include "errors.h"
#include "programs.h"

namespace cli {

int view_command(const std::vector<std::string>& arguments) {
    const std::filesystem::path viewer = program_beside_this_one("pixweld-view");
    if (std::error_code ignored; !exists(viewer, ignored)) {
        fail(PXW_ERROR_FILE,
             "the viewer is optional, and is not installed: there is no {}\n"
             "To get it, run 'make viewer' in pixweld's source, and install again if need be.",
             viewer.string());
    }
    return hand_over_to(viewer, arguments);
}

} // namespace cli
