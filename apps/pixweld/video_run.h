#pragma once

#include "options.h"

namespace cli {

/// Whether an input or an output of `pixweld run` is a video. Throws UsageError for options that
/// suit neither answer.
bool involves_video(const Options& options);
void run_video(const Options& options);

} // namespace cli
