// Chooses a video encoder, its pixel format and its settings.
#pragma once

#include "tags.h"

namespace pxw::media::av {

/// The one that the settings name, or else one that suits the container and the frame.
const AVCodec& choose_encoder(const SinkSettings& settings, const AVOutputFormat& container,
                              const pxw_frame& frame);
/// Among those that both pixweld and the encoder have.
AVPixelFormat choose_pixel_format(const SinkSettings& settings, const AVCodec& codec,
                                  const pxw_frame& frame);
/// Sets the quality and the effort, and the HDR metadata for encoders that take it as text.
void tune_encoder(const SinkSettings& settings, const pxw_frame& frame, AVCodecContext& encoder,
                  Options& options);

} // namespace pxw::media::av
