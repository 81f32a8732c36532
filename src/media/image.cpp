#include "image.h"

#include "api_checks.h"
#include "pixel_view.h"

#include <algorithm>

namespace pxw::media {
namespace {

/// Gives a codec's rows in a layout that a frame can describe.
class FrameDecoder final : public Decoder {
public:
    FrameDecoder(const ByteStore& file, const PixelLimits& limits) {
        std::array<uint8_t, signature_size> start{};
        stored_ =
            codec_for_content(ByteView(start).first(file.read(0, start))).decode(file, limits);
        header = stored_->header;
        convert_ = to_frame_layout(header);
    }

    [[nodiscard]] bool is_gray() const { return stored_->header.layout.color == Color::Gray; }
    Picture read(uint32_t rows) override {
        return convert_ ? convert_(stored_->read(rows)) : stored_->read(rows);
    }

private:
    std::unique_ptr<Decoder> stored_;
    Conversion convert_;
};

PixelLimits limits_of(const pxw_image_read_desc& desc) {
    constexpr uint64_t most_in_a_frame = uint64_t{1} << 31U;
    if (desc.max_pixels != 0) {
        return {desc.max_pixels, desc.max_pixels};
    }
    return {desc.memory_budget != 0 ? most_in_a_frame : default_max_pixels, default_max_pixels};
}

bool is_over_budget(const Header& header, const pxw_image_read_desc& desc) {
    return desc.memory_budget != 0 && header.is_larger_than(desc.memory_budget);
}

} // namespace

Image::Image(std::string path, const pxw_image_read_desc& desc) : path_(std::move(path)) {
    decode(ByteStore::of_file(path_, [](ByteView start) { codec_for_content(start); }), desc);
    describe();
}

Image::Image(std::string name, ByteView content, const pxw_image_read_desc& desc, GpuJpeg* gpu)
    : path_(std::move(name)) {
    const bool is_jpeg = &codec_for_content(content) == &jpeg_codec;
    const auto file = std::make_shared<ByteStore>(SIZE_MAX);
    file->append(content); // Strips are decoded after the call.
    if (gpu != nullptr && is_jpeg) {
        try_on_gpu(*file, content, desc, *gpu);
    }
    if (!on_device_) {
        decode(file, desc);
    }
    describe();
}

void Image::try_on_gpu(const ByteStore& file, ByteView content, const pxw_image_read_desc& desc,
                       GpuJpeg& gpu) {
    const bool is_trusted = (desc.flags & PXW_IMAGE_READ_TRUSTED) != 0;
    const std::optional<PlainJpeg> jpeg = as_plain_jpeg(file, limits_of(desc), !is_trusted);
    if (jpeg && !is_over_budget(jpeg->header, desc)) {
        on_device_ = gpu.decode(content, *jpeg);
        header_ = jpeg->header;
        is_gray_ = header_.layout.color == Color::Gray;
        to_frame_layout(header_); // It may drop the profile, and leaves such pixels alone.
    }
}

void Image::decode(const std::shared_ptr<const ByteStore>& file, const pxw_image_read_desc& desc) {
    const auto open = [file, limits = limits_of(desc)] {
        return std::make_unique<FrameDecoder>(*file, limits);
    };
    std::unique_ptr<FrameDecoder> decoder = open();
    header_ = decoder->header;
    is_gray_ = decoder->is_gray();
    if (is_over_budget(header_, desc)) {
        bands_ = std::make_shared<BandReader>(std::move(decoder), open, desc.memory_budget / 2,
                                              desc.threads != 1);
    } else {
        whole_ = decoder->read(header_.height);
    }
}

Image::Image(const Image& original, ByteView profile)
    : path_(original.path_), header_(original.header_), bands_(original.bands_),
      conversions_(original.conversions_) {
    if (original.on_device_) {
        fail(PXW_ERROR_FRAME, "the image is not in host memory; decode it with no context");
    }
    header_.has_more = false;
    Conversion convert = to_profile(header_, profile);
    if (bands_) {
        conversions_.push_back(std::move(convert));
    } else {
        whole_ = convert(original.whole_);
    }
    describe();
}

void Image::verify() const {
    if (bands_) {
        bands_->verify();
    }
}

void Image::describe() {
    const Layout& layout = header_.layout;
    const pxw_format channels = layout.color == Color::Gray ? PXW_GRAY
                                : layout.has_alpha          ? PXW_RGBA
                                                            : PXW_RGB;
    frame_ = pixweld::Frame(header_.width, header_.height, channels | layout.sample, whole_.row(0),
                            static_cast<ptrdiff_t>(whole_.row_bytes()));
    frame_.alpha = layout.premultiplied ? PXW_ALPHA_PREMULTIPLIED : PXW_ALPHA_STRAIGHT;
    frame_.orientation = header_.orientation;
    frame_.icc_profile = header_.profile.empty() ? nullptr : header_.profile.data();
    frame_.icc_profile_size = header_.profile.size();
    if (on_device_) {
        frame_.memory = PXW_MEMORY_EXTERNAL;
        frame_.external = &on_device_->external();
        frame_.planes[0] = {on_device_->data(), static_cast<ptrdiff_t>(on_device_->row_bytes()), 0};
    }
    if (bands_) {
        frame_.memory = PXW_MEMORY_STRIPS;
        frame_.strip_user = this;
        frame_.on_strip = [](const pxw_frame* strip, pxw_rect area, void* user) {
            const auto& self = *static_cast<const Image*>(user);
            return as_status([&] {
                require(strip, "strip");
                about_file(self.path_, [&] { self.fill(read_struct(strip, "strip"), area); });
            });
        };
    }
}

void Image::fill(const pxw_frame& strip, const pxw_rect& area) const {
    if (uint64_t{area.x} + area.width > header_.width ||
        uint64_t{area.y} + area.height > header_.height) {
        fail(PXW_ERROR_ARGUMENT, "{}x{} at {},{} is not inside the picture", area.width,
             area.height, area.x, area.y);
    }
    check_strip(strip, area, frame_.format);
    const pxw_plane& plane = strip.planes[0];
    const auto pixel_bytes = static_cast<ptrdiff_t>(header_.layout.pixel_bytes());
    const ptrdiff_t across = plane.pixel_stride != 0 ? plane.pixel_stride : pixel_bytes;
    const auto width = static_cast<ptrdiff_t>(area.width);
    const ptrdiff_t down = plane.row_stride != 0 ? plane.row_stride : across * width;
    auto* to = static_cast<uint8_t*>(plane.data);
    if (conversions_.empty() && across == pixel_bytes) {
        bands_->read(area, to, down);
        return;
    }
    Picture part(area.width, area.height, bands_->layout());
    bands_->read(area, part.row(0), static_cast<ptrdiff_t>(part.row_bytes()));
    for (const Conversion& convert : conversions_) {
        part = convert(part);
    }
    const ptrdiff_t run = across == pixel_bytes ? width : 1;
    for (uint32_t y = 0; y < area.height; ++y) {
        for (ptrdiff_t x = 0; x < width; x += run) {
            std::copy_n(part.row(y) + x * pixel_bytes, run * pixel_bytes,
                        to + static_cast<ptrdiff_t>(y) * down + x * across);
        }
    }
}

} // namespace pxw::media
