#pragma once

#include "options.h"

#include <deque>

namespace cli {

class VideoInput;

/// Whether an input or an output of `pixweld run` is a video. If not, throws UsageError for options
/// that need one.
bool involves_video(const Options& options);
/// With {name} filled in. Throws UsageError.
Options checked_for_video(Options options);
/// Throws UsageError for an option that none of the open inputs can use.
void check_input_options(const Options& options, const std::deque<VideoInput>& inputs);
void run_video(const Options& options);

} // namespace cli
