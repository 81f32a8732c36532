// Sound and subtitles in a codec that the container holds.
#pragma once

#include "tracks.h"

namespace pxw::media::av {

class Recoder {
public:
    virtual ~Recoder() = default;
    /// Null ends the track. A packet that cannot be decoded is left out, and gives false.
    virtual bool recode(const AVPacket* packet, const PacketCallback& give) = 0;
};

/// Each changes `track` to the one that it makes.
std::unique_ptr<Recoder> recode_audio(Track& track, const AVCodec& codec, bool wants_global_header);
std::unique_ptr<Recoder> recode_subtitles(Track& track, const AVCodec& codec);

} // namespace pxw::media::av
