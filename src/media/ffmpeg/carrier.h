#pragma once

#include "muxer.h"
#include "recoders.h"

namespace pxw::media::av {

/// Takes a source's other tracks into a muxer: as they are if it can, or else in another codec.
class Carrier final : public PacketTaker {
public:
    /// Adds the tracks that it will write to `to`, and warns of the rest.
    Carrier(const SinkSettings& settings, const AVOutputFormat& container, const Contents& from,
            Contents& to, Muxer& muxer);

    /// A failure is the sink's and not the source's, so it is kept for `check`.
    void take(const AVPacket& packet) override;
    void check();
    void finish();
    /// From now on it touches neither the settings nor the muxer.
    void detach();

private:
    struct Route {
        int track = -1;
        std::unique_ptr<Recoder> recoder;
        bool has_warned = false;
    };

    void pass_on(Route& route, const AVPacket* packet);

    const SinkSettings& settings_;
    std::mutex mutex_;
    Muxer* muxer_;
    std::vector<Route> routes_; ///< For each of the source's tracks.
    std::exception_ptr failure_;
};

} // namespace pxw::media::av
