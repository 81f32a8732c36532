#pragma once

#include "source.h"

namespace pxw::media::av {

/// `carry_from` may be null.
std::unique_ptr<Sink> open_encoding_sink(const SinkSettings& settings, const std::string& path,
                                         DecodingSource* carry_from);

} // namespace pxw::media::av
