// Cameras, through this system's driver in libavdevice.
#pragma once

#include "av.h"

namespace pxw::media::av {

const AVInputFormat& camera_driver();
/// What the driver calls the camera of a location.
std::string camera_url(const std::string& location);
void ask_for_camera_mode(const pxw_source_desc& desc, Options& options);
std::vector<Camera> find_cameras();

} // namespace pxw::media::av
