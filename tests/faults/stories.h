#pragma once

#include "support/api.h"

namespace test {

/// Where a story plays.
struct Stage {
    pxw_context_desc desc;    ///< For a story that makes its own.
    pixweld::Context context; ///< For the others.
};

/// A short use of the library. Each call in it that fails for lack of memory must have changed
/// nothing, and must work when it is made again. A lost device is thrown as a pixweld::Error.
struct Story {
    const char* name;
    void (*tell)(const Stage&);
};

std::vector<Story> graph_stories();
std::vector<Story> file_stories();
std::vector<Story> external_stories();
/// These are the same on every back end.
std::vector<Story> host_stories();

} // namespace test
