#include "pixel_view.h"

#include "api_checks.h"
#include "failure.h"
#include "samples.h"

#include <cstdlib>

namespace pxw::media {
namespace {

constexpr size_t alpha_channel = 3;

/// Where red, green, blue and alpha are among a format's channels.
std::array<size_t, 4> channel_places(pxw_format format) {
    switch (format & PXW_CHANNELS_MASK) {
    case PXW_RGBA:
    case PXW_RGB: return {0, 1, 2, 3};
    case PXW_BGRA:
    case PXW_BGR: return {2, 1, 0, 3};
    case PXW_ARGB: return {1, 2, 3, 0};
    case PXW_ABGR: return {3, 2, 1, 0};
    case PXW_GRAY: return {0, 0, 0, 0};
    default: fail(PXW_ERROR_UNSUPPORTED, "only RGB and grey frames can go into an image file");
    }
}

void flatten_row(std::vector<float>& color, const std::vector<float>& alpha, bool premultiplied) {
    for (size_t x = 0; x < color.size(); ++x) {
        const float cover = std::clamp(alpha[x], 0.0F, 1.0F);
        color[x] = (premultiplied ? color[x] : color[x] * cover) + (1 - cover);
    }
}

void unpremultiply_row(std::vector<float>& color, const std::vector<float>& alpha) {
    for (size_t x = 0; x < color.size(); ++x) {
        color[x] = alpha[x] > 0 ? color[x] / alpha[x] : 0;
    }
}

void store_row(const std::vector<float>& row, const Layout& layout, uint8_t* to) {
    with_sample_type(layout.sample, [&]<typename T>(T) {
        const size_t step = layout.pixel_bytes();
        for (size_t x = 0; x < row.size(); ++x) {
            store(to + x * step, from_float<T>(row[x]));
        }
    });
}

template <typename T>
void copy_row(const uint8_t* from, ptrdiff_t from_step, uint8_t* to, ptrdiff_t to_step,
              ptrdiff_t count) {
    for (ptrdiff_t x = 0; x < count; ++x) {
        store(to + x * to_step, load<T>(from + x * from_step));
    }
}

} // namespace

Layout layout_of(const pxw_frame& frame) {
    const pxw_format_info info = pixweld::describe_format(frame.format);
    if (info.is_yuv != 0) {
        fail(PXW_ERROR_FRAME, "an image file takes RGB or grey, not {}; a graph converts it",
             info.name);
    }
    if ((frame.format & PXW_SAMPLE_MASK) > PXW_F32) {
        fail(PXW_ERROR_FRAME, "an image file cannot hold the whole numbers of {}", info.name);
    }
    if (frame.width == 0 || frame.height == 0) {
        fail(PXW_ERROR_FRAME, "the frame's size is {}x{}", frame.width, frame.height);
    }
    check_tags(frame);
    if (frame.range == PXW_RANGE_LIMITED) {
        fail(PXW_ERROR_UNSUPPORTED, "RGB and grey frames must have full range: set `range` to 0");
    }
    return {.color = info.channel_count == 1 ? Color::Gray : Color::Rgb,
            .has_alpha = info.has_alpha != 0,
            .premultiplied = info.has_alpha != 0 && frame.alpha == PXW_ALPHA_PREMULTIPLIED,
            .sample = frame.format & PXW_SAMPLE_MASK};
}

void check_strip(const pxw_frame& strip, const pxw_rect& area, pxw_format format) {
    if (strip.format != format || strip.width != area.width || strip.height != area.height) {
        fail(PXW_ERROR_FRAME, "a strip must have the picture's format and its area's size");
    }
    const PixelView checked(strip);
}

PixelView::PixelView(const pxw_frame& frame)
    : width_(frame.width), height_(frame.height), layout_(layout_of(frame)) {
    if (frame.memory != PXW_MEMORY_HOST) {
        fail(PXW_ERROR_FRAME, "the frame is not in host memory");
    }
    const pxw_format_info info = pixweld::describe_format(frame.format);
    const bool planar = (frame.format & PXW_PLANAR) != 0;
    const std::array<size_t, 4> places = channel_places(frame.format);
    for (size_t c = 0; c < (layout_.has_alpha ? 4U : 3U); ++c) {
        const size_t index = planar ? places[c] : 0;
        const pxw_plane& plane = frame.planes[index];
        const ptrdiff_t pixel_bytes = info.pixel_bytes[index];
        const ptrdiff_t across = plane.pixel_stride != 0 ? plane.pixel_stride : pixel_bytes;
        const ptrdiff_t down = plane.row_stride != 0 ? plane.row_stride : across * width_;
        if (plane.data == nullptr) {
            fail(PXW_ERROR_FRAME, "plane {} of the frame has no pixels", index);
        }
        if (across < pixel_bytes || std::abs(down) < across * (width_ - 1) + pixel_bytes) {
            fail(PXW_ERROR_FRAME, "a stride of plane {} is too small for {} {} pixels", index,
                 width_, info.name);
        }
        const size_t offset = planar ? 0 : places[c] * info.sample_bytes;
        channels_[c] = {static_cast<const uint8_t*>(plane.data) + offset, across, down};
    }
    turn_upright(frame.orientation);
}

PixelView::PixelView(const Picture& picture)
    : width_(picture.width), height_(picture.height), layout_(picture.layout) {
    const std::array<size_t, 4> places = layout_.color == Color::Gray
                                             ? std::array<size_t, 4>{0, 0, 0, 1}
                                             : std::array<size_t, 4>{0, 1, 2, 3};
    for (size_t c = 0; c < places.size(); ++c) {
        channels_[c] = {picture.row(0) + places[c] * layout_.sample_bytes(),
                        static_cast<ptrdiff_t>(layout_.pixel_bytes()),
                        static_cast<ptrdiff_t>(picture.row_bytes())};
    }
}

void PixelView::turn_upright(uint32_t orientation) {
    const auto among = [&](std::initializer_list<uint32_t> tags) {
        return std::find(tags.begin(), tags.end(), orientation) != tags.end();
    };
    const bool transposed = orientation >= 5;
    for (Channel& channel : channels_) {
        if (among({2, 3, 7, 8})) {
            channel = {channel.at(width_ - 1, 0), -channel.across, channel.down};
        }
        if (among({3, 4, 6, 7})) {
            channel = {channel.at(0, height_ - 1), channel.across, -channel.down};
        }
        if (transposed) {
            std::swap(channel.across, channel.down);
        }
    }
    if (transposed) {
        std::swap(width_, height_);
    }
}

Opacity PixelView::opacity() const {
    constexpr float nearly_one = 1 - 1e-5F;
    if (!layout_.has_alpha) {
        return Opacity::Exactly;
    }
    return with_sample_type(layout_.sample, [&]<typename T>(T) {
        const T one = from_float<T>(1);
        Opacity found = Opacity::Exactly;
        for (uint32_t y = 0; y < height_; ++y) {
            for (uint32_t x = 0; x < width_; ++x) {
                if (const T alpha = load<T>(channels_[alpha_channel].at(x, y)); alpha != one) {
                    if (to_float(alpha) < nearly_one) {
                        return Opacity::Not;
                    }
                    found = Opacity::Nearly;
                }
            }
        }
        return found;
    });
}

bool PixelView::is_gray() const {
    return layout_.color == Color::Gray || with_sample_type(layout_.sample, [&]<typename T>(T) {
               for (uint32_t y = 0; y < height_; ++y) {
                   for (uint32_t x = 0; x < width_; ++x) {
                       const T red = load<T>(channels_[0].at(x, y));
                       if (load<T>(channels_[1].at(x, y)) != red ||
                           load<T>(channels_[2].at(x, y)) != red) {
                           return false;
                       }
                   }
               }
               return true;
           });
}

void PixelView::load_row(const Channel& channel, uint32_t y, std::vector<float>& row) const {
    row.resize(width_);
    with_sample_type(layout_.sample, [&]<typename T>(T) {
        for (uint32_t x = 0; x < width_; ++x) {
            row[x] = to_float(load<T>(channel.at(x, y)));
        }
    });
}

Picture PixelView::convert(const Layout& target, bool flatten) const {
    Picture picture(width_, height_, target);
    const bool needs_alpha = flatten || (layout_.premultiplied && !target.premultiplied);
    std::vector<float> alpha;
    std::vector<float> values;
    for (uint32_t y = 0; y < height_; ++y) {
        if (needs_alpha) {
            load_row(channels_[alpha_channel], y, alpha);
        }
        for (size_t c = 0; c < target.channels(); ++c) {
            const bool is_color = c < static_cast<size_t>(target.color);
            const Channel& from = channels_[is_color ? c : alpha_channel];
            uint8_t* to = picture.row(y) + c * target.sample_bytes();
            if (!is_color && !layout_.has_alpha) {
                values.assign(width_, 1);
                store_row(values, target, to);
                continue;
            }
            if (target.sample == layout_.sample && !(is_color && needs_alpha)) {
                with_sample_type(target.sample, [&]<typename T>(T) {
                    copy_row<T>(from.at(0, y), from.across, to,
                                static_cast<ptrdiff_t>(target.pixel_bytes()), width_);
                });
                continue;
            }
            load_row(from, y, values);
            if (is_color && flatten) {
                flatten_row(values, alpha, layout_.premultiplied);
            } else if (is_color && needs_alpha) {
                unpremultiply_row(values, alpha);
            }
            store_row(values, target, to);
        }
    }
    return picture;
}

} // namespace pxw::media
