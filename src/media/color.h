#pragma once

#include "picture.h"

namespace pxw::media {

/// Whether the ICC profile's header says that it is for pixels of this kind.
bool profile_is_for(ByteView profile, Color color);

/// An RGB profile under which R = G = B looks as it does under the grey one. Empty if sRGB does.
Bytes rgb_profile_like(ByteView gray_profile);

/// Grey or RGB pixels, as straight RGB under an RGB or grey profile. An empty profile is sRGB.
Picture convert_profile(const Picture& picture, ByteView profile);

/// Through the picture's profile to sRGB or, if it has none, by the plain formula.
Picture cmyk_to_rgb(Picture picture);

} // namespace pxw::media
