#include "color.h"

#include "failure.h"
#include "pixel_view.h"
#include "samples.h"

#include <lcms2.h>

namespace pxw::media {
namespace {

using Profile = Owned<void, cmsCloseProfile>;

[[noreturn]] void fail_damaged() { fail(PXW_ERROR_FILE, "the ICC profile is damaged"); }

Profile open_profile(ByteView bytes) {
    Profile profile(bytes.empty() ? cmsCreate_sRGBProfile()
                                  : cmsOpenProfileFromMem(
                                        bytes.data(), static_cast<cmsUInt32Number>(bytes.size())));
    if (!profile) {
        fail_damaged();
    }
    return profile;
}

cmsUInt32Number lcms_format(const Layout& layout) {
    const cmsUInt32Number space = layout.color == Color::Gray  ? PT_GRAY
                                  : layout.color == Color::Rgb ? PT_RGB
                                                               : PT_CMYK;
    return COLORSPACE_SH(space) | CHANNELS_SH(static_cast<cmsUInt32Number>(layout.color)) |
           EXTRA_SH(layout.has_alpha ? 1U : 0U) | FLOAT_SH(layout.is_float() ? 1U : 0U) |
           BYTES_SH(static_cast<cmsUInt32Number>(layout.sample_bytes()));
}

Picture blank_rgb_like(const Picture& picture) {
    Picture result;
    result.width = picture.width;
    result.height = picture.height;
    result.layout = {.has_alpha = picture.layout.has_alpha, .sample = picture.layout.sample};
    result.orientation = picture.orientation;
    result.allocate();
    return result;
}

/// `picture` has straight alpha.
Picture transform_to_rgb(const Picture& picture, ByteView from, Bytes to) {
    Picture result = blank_rgb_like(picture);
    const Owned<void, cmsDeleteTransform> transform(cmsCreateTransform(
        open_profile(from).get(), lcms_format(picture.layout), open_profile(to).get(),
        lcms_format(result.layout), INTENT_PERCEPTUAL, cmsFLAGS_COPY_ALPHA));
    if (!transform) {
        fail(PXW_ERROR_FILE, "an ICC profile is damaged, or cannot be used to convert colours");
    }
    for (uint32_t y = 0; y < picture.height; ++y) {
        cmsDoTransform(transform.get(), picture.row(y), result.row(y), picture.width);
    }
    result.profile = std::move(to);
    return result;
}

bool is_srgb_curve(const cmsToneCurve* curve) {
    const Profile srgb = open_profile({});
    const auto* standard = static_cast<cmsToneCurve*>(cmsReadTag(srgb.get(), cmsSigRedTRCTag));
    for (int level = 0; level <= 255; ++level) {
        const float value = static_cast<float>(level) / 255;
        // Half of the smallest step between two 8-bit levels, in linear light.
        if (std::abs(cmsEvalToneCurveFloat(curve, value) - cmsEvalToneCurveFloat(standard, value)) >
            0.5F / 255 / 12.92F) {
            return false;
        }
    }
    return true;
}

template <typename T> void unpremultiply_inks(Picture& picture) {
    for (size_t at = 0; at < picture.byte_count(); at += 5 * sizeof(T)) {
        uint8_t* pixel = picture.row(0) + at;
        const float alpha = to_float(load<T>(pixel + 4 * sizeof(T)));
        for (uint8_t* ink = pixel; ink < pixel + 4 * sizeof(T); ink += sizeof(T)) {
            store(ink, from_float<T>(alpha > 0 ? to_float(load<T>(ink)) / alpha : 0));
        }
    }
}

template <typename T> Picture subtract_inks(const Picture& picture) {
    Picture result = blank_rgb_like(picture);
    const uint8_t* from = picture.row(0);
    uint8_t* to = result.row(0);
    for (size_t i = 0; i < size_t{picture.width} * picture.height; ++i) {
        const auto paper = [&](size_t ink) {
            return 1 - to_float(load<T>(from + ink * sizeof(T)));
        };
        for (size_t c = 0; c < 3; ++c) {
            store(to + c * sizeof(T), from_float<T>(paper(c) * paper(3)));
        }
        if (picture.layout.has_alpha) {
            store(to + 3 * sizeof(T), load<T>(from + 4 * sizeof(T)));
        }
        from += picture.layout.pixel_bytes();
        to += result.layout.pixel_bytes();
    }
    return result;
}

} // namespace

bool profile_is_for(ByteView profile, Color color) {
    constexpr size_t header_size = 128;
    constexpr size_t color_space_offset = 16;
    const char* space = color == Color::Gray ? "GRAY" : color == Color::Rgb ? "RGB " : "CMYK";
    return profile.size() >= header_size &&
           std::memcmp(profile.data() + color_space_offset, space, 4) == 0;
}

Bytes rgb_profile_like(ByteView gray_profile) {
    const Profile gray = open_profile(gray_profile);
    auto* curve = static_cast<cmsToneCurve*>(cmsReadTag(gray.get(), cmsSigGrayTRCTag));
    if (curve == nullptr || is_srgb_curve(curve)) {
        return {};
    }
    const cmsCIExyY d65 = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE bt709 = {{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
    const std::array<cmsToneCurve*, 3> curves = {curve, curve, curve};
    const Profile rgb(cmsCreateRGBProfile(&d65, &bt709, curves.data()));
    cmsUInt32Number size = 0;
    if (!rgb || cmsSaveProfileToMem(rgb.get(), nullptr, &size) == 0) {
        fail_damaged();
    }
    Bytes bytes(size);
    if (cmsSaveProfileToMem(rgb.get(), bytes.data(), &size) == 0) {
        fail_damaged();
    }
    // Take the grey profile's date, not the clock's, so that one input always gives one file.
    constexpr size_t date_offset = 24;
    constexpr size_t date_size = 12;
    std::memcpy(&bytes[date_offset], &gray_profile[date_offset], date_size);
    return bytes;
}

Picture convert_profile(const Picture& picture, ByteView profile) {
    const auto as_rgb = [](ByteView bytes) {
        return profile_is_for(bytes, Color::Gray) ? rgb_profile_like(bytes)
                                                  : Bytes(bytes.begin(), bytes.end());
    };
    Picture straight = PixelView(picture).convert(
        {.has_alpha = picture.layout.has_alpha, .sample = picture.layout.sample});
    straight.orientation = picture.orientation;
    return transform_to_rgb(straight, as_rgb(picture.profile), as_rgb(profile));
}

Picture cmyk_to_rgb(Picture picture) {
    return with_sample_type(picture.layout.sample, [&]<typename T>(T) {
        if (picture.layout.premultiplied) {
            unpremultiply_inks<T>(picture);
        }
        return picture.profile.empty() ? subtract_inks<T>(picture)
                                       : transform_to_rgb(picture, picture.profile, {});
    });
}

} // namespace pxw::media
