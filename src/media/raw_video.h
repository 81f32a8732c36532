// Uncompressed frames, one after another: bare, or in Y4M.
#pragma once

#include "byte_io.h"

namespace pxw::media {

/// The arguments outlive the result.
std::unique_ptr<Source> open_raw_source(const SourceSettings& settings, ByteInput& input,
                                        bool is_y4m);
std::unique_ptr<Sink> open_raw_sink(const SinkSettings& settings, ByteOutput& output, bool is_y4m);

} // namespace pxw::media
