#pragma once

#include "av.h"

extern "C" {
#include <libswscale/swscale.h>
}

namespace pxw::media::av {

/// Describes a stream's decoded frames in pixweld's terms.
class FrameReader {
public:
    FrameReader(const SourceSettings& settings, AVFormatContext& context, AVStream& stream);

    /// With no time. What it points to lasts until the next call, or while `decoded` does.
    pxw_frame describe(AVFrame& decoded);

private:
    const AVFrame& in_known_format(const AVFrame& decoded);
    void read_side_data(const AVFrame& decoded);
    void read_orientation(std::span<const uint8_t> display_matrix);

    const SourceSettings& settings_;
    AVFormatContext& context_;
    AVStream& stream_;
    uint32_t orientation_ = 1;
    pxw_hdr_metadata hdr_ = PXW_INIT(pxw_hdr_metadata);
    Owned<SwsContext, sws_freeContext> converter_;
    Frame converted_ = new_frame();
};

} // namespace pxw::media::av
