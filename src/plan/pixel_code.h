#pragma once

#include "core/format.h"
#include "ir/builder.h"

#include <functional>
#include <span>

/// Code that works on one pixel: packing, alpha and interpolation.
namespace pxw::plan {

/// Red, green, blue and alpha, as F32.
using Pixel = std::array<ir::Value, 4>;

ir::Value quad_of(ir::Builder& b, const Pixel& pixel);
Pixel lanes_of(ir::Builder& b, ir::Value quad);
ir::Value without_nan(ir::Builder& b, ir::Value value);

/// `planes` has a Quad for each of the format's planes.
Pixel unpack(ir::Builder& b, const Format& format, std::span<const ir::Value> planes);
/// Gives a Quad for each plane. For an integer format, the pixel must lie in [0, 1].
std::vector<ir::Value> pack(ir::Builder& b, const Format& format, Pixel pixel);

Pixel premultiplied(ir::Builder& b, Pixel pixel);
Pixel unpremultiplied(ir::Builder& b, Pixel pixel);

/// The first pixel, moved towards each other one by its weight; exact where those are 0.
/// `straight` weighs colour by alpha too, so that clear pixels leave no fringe.
Pixel weighted_mean(ir::Builder& b, std::span<const Pixel> pixels,
                    std::span<const ir::Value> weights, bool straight);

using PixelFetch = std::function<Pixel(ir::Value x, ir::Value y)>;

/// At normalised coordinates in a picture whose I32 width and height are `size`.
Pixel bilinear(ir::Builder& b, const PixelFetch& fetch, std::array<ir::Value, 2> uv,
               std::array<ir::Value, 2> size, bool straight);

} // namespace pxw::plan
