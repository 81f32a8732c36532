#include "engine/profile_table.h"

#include <fmt/format.h>
#include <lcms2.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

namespace viewer {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;

constexpr size_t cube_side = 33;

Profile linear_srgb() {
    const cmsCIExyY d65 = {0.3127, 0.3290, 1};
    const cmsCIExyYTRIPLE primaries = {{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
    const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> line(cmsBuildGamma(nullptr, 1),
                                                                          cmsFreeToneCurve);
    const std::array curves = {line.get(), line.get(), line.get()};
    return {cmsCreateRGBProfile(&d65, &primaries, curves.data()), cmsCloseProfile};
}

/// Red, green and blue in turn, with red running fastest.
std::vector<float> cube_points() {
    std::vector<float> samples;
    for (size_t i = 0; i < cube_side * cube_side * cube_side; ++i) {
        for (const size_t step : {i, i / cube_side, i / cube_side / cube_side}) {
            samples.push_back(static_cast<float>(step % cube_side) / (cube_side - 1));
        }
    }
    return samples;
}

/// It is not clipped to sRGB's gamut, which would put a crease between the table's entries. Empty
/// if the profile cannot be used.
std::vector<float> light_of(const std::vector<float>& samples, const Profile& profile) {
    const bool is_gray = cmsGetColorSpace(profile.get()) == cmsSigGrayData;
    const std::unique_ptr<void, decltype(&cmsDeleteTransform)> transform(
        cmsCreateTransform(profile.get(), is_gray ? TYPE_GRAY_FLT : TYPE_RGB_FLT,
                           linear_srgb().get(), TYPE_RGB_FLT, INTENT_PERCEPTUAL, 0),
        cmsDeleteTransform);
    if (!transform) {
        return {};
    }
    std::vector<float> light(samples.size());
    for (size_t i = 0; i < samples.size(); i += is_gray ? 1 : 3) {
        // A grey profile's curve serves each channel of a picture that filters have coloured.
        std::array<float, 3> color = {};
        cmsDoTransform(transform.get(), &samples[i], color.data(), 1);
        std::copy_n(color.begin(), is_gray ? 1 : 3, &light[i]);
    }
    return light;
}

} // namespace

std::optional<std::string> table_to_linear_srgb(std::string_view profile) {
    const Profile opened(
        cmsOpenProfileFromMem(profile.data(), static_cast<cmsUInt32Number>(profile.size())),
        cmsCloseProfile);
    const std::vector<float> points = cube_points();
    const std::vector<float> light = opened ? light_of(points, opened) : std::vector<float>();
    const std::vector<float> plain = light_of(points, {cmsCreate_sRGBProfile(), cmsCloseProfile});
    // Profiles of sRGB differ by their rounding.
    const auto is_alike = [](float a, float b) { return std::abs(a - b) < 0.001F + 0.005F * b; };
    if (light.empty() || std::ranges::equal(light, plain, is_alike) ||
        !std::ranges::all_of(light, [](float number) { return std::isfinite(number); })) {
        return std::nullopt;
    }
    std::string text = fmt::format("LUT_3D_SIZE {}\n", cube_side);
    for (size_t i = 0; i < light.size(); i += 3) {
        text += fmt::format("{:.6f} {:.6f} {:.6f}\n", light[i], light[i + 1], light[i + 2]);
    }
    return text;
}

} // namespace viewer
