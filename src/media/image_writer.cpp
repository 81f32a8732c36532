#include "image_writer.h"

#include "api_checks.h"
#include "color.h"
#include "failure.h"

#include <algorithm>

namespace pxw::media {
namespace {

EncodeOptions check_options(const Codec& codec, const pxw_image_write_desc& desc) {
    check_flags(desc.flags, PXW_IMAGE_WRITE_LOSSLESS | PXW_IMAGE_WRITE_DROP_OPAQUE_ALPHA |
                                PXW_IMAGE_WRITE_DETECT_GRAY);
    const bool lossless = (desc.flags & PXW_IMAGE_WRITE_LOSSLESS) != 0;
    if (desc.quality > 100) {
        fail(PXW_ERROR_ARGUMENT, "quality {} is not 1 to 100", desc.quality);
    }
    if (desc.effort > 9) {
        fail(PXW_ERROR_ARGUMENT, "effort {} is not 1 to 9", desc.effort);
    }
    if (lossless && !codec.can_be_lossless) {
        fail(PXW_ERROR_ARGUMENT, "{} cannot be lossless", codec.name);
    }
    return {.quality = desc.quality != 0 ? static_cast<int>(desc.quality) : 90,
            .effort = static_cast<int>(desc.effort),
            .lossless = lossless};
}

Header upright_header(const pxw_frame& frame) {
    const bool is_turned = frame.orientation >= 5;
    const auto* profile = static_cast<const uint8_t*>(frame.icc_profile);
    return {.width = is_turned ? frame.height : frame.width,
            .height = is_turned ? frame.width : frame.height,
            .layout = layout_of(frame),
            .profile = Bytes(profile, profile + (profile != nullptr ? frame.icc_profile_size : 0))};
}

Bytes profile_for(Color color, const Bytes& profile) {
    return profile_is_for(profile, color)         ? profile
           : profile_is_for(profile, Color::Gray) ? rgb_profile_like(profile)
                                                  : Bytes();
}

} // namespace

ImageWriter::ImageWriter(std::string path, const pxw_frame& frame, const pxw_image_write_desc& desc,
                         size_t most_in_memory)
    : path_(std::move(path)), codec_(codec_for_extension(path_)), desc_(desc),
      options_(check_options(codec_, desc)), most_in_memory_(most_in_memory),
      given_(upright_header(frame)),
      is_gray_(
          (given_.layout.color == Color::Gray || (desc.flags & PXW_IMAGE_WRITE_DETECT_GRAY) != 0) &&
          codec_.holds_gray && !profile_is_for(given_.profile, Color::Rgb)) {
    if (std::max(given_.width, given_.height) > codec_.max_side) {
        fail(PXW_ERROR_LIMIT, "{}x{} is too large for {}, which holds at most {} pixels a side",
             given_.width, given_.height, codec_.name, codec_.max_side);
    }
}

bool ImageWriter::may_drop_alpha() const {
    return given_.layout.has_alpha && codec_.holds_alpha && opacity_ != Opacity::Not &&
           (desc_.flags & PXW_IMAGE_WRITE_DROP_OPAQUE_ALPHA) != 0;
}

/// The layout that is nearest to the pixels' own among those that the file holds.
Layout ImageWriter::layout_so_far(bool is_last) const {
    const Layout& own = given_.layout;
    const bool drops_alpha = may_drop_alpha() && (is_last || opacity_ == Opacity::Exactly);
    const bool has_alpha = own.has_alpha && codec_.holds_alpha && !drops_alpha;
    return {.color = is_gray_ ? Color::Gray : Color::Rgb,
            .has_alpha = has_alpha,
            .premultiplied = has_alpha && own.premultiplied && codec_.holds_premultiplied,
            .sample = std::min(own.sample, codec_.deepest_sample)};
}

void ImageWriter::write(const PixelView& rows) {
    failure_.throw_if_any();
    failure_.attempt([&] { encode(rows); });
    failure_.throw_if_any();
}

void ImageWriter::encode(const PixelView& rows) {
    const Opacity opacity = rows.opacity();
    opacity_ = std::max(opacity_, opacity);
    is_gray_ = is_gray_ && rows.is_gray();
    const bool is_last = rows_done_ + rows.height() == given_.height;
    const bool may_change =
        !is_last && (may_drop_alpha() || (is_gray_ && given_.layout.color != Color::Gray));
    const Codec& codec = may_change && !codec_.gives_rows_back ? tiff_codec : codec_;
    const Layout layout = layout_so_far(is_last);
    Picture converted = rows.convert(layout, opacity != Opacity::Exactly && !codec_.holds_alpha);

    if (encoding_.valid()) {
        encoding_.get();
    }
    if (!draft_ || &draft_->codec != &codec || draft_->layout != layout) {
        start_draft(codec, layout);
    }
    if (is_last || desc_.threads == 1) {
        draft_->encoder->write(std::move(converted));
    } else {
        encoding_ = std::async(std::launch::async, &Encoder::write, draft_->encoder.get(),
                               std::move(converted));
    }
    rows_done_ += rows.height();
}

void ImageWriter::start_draft(const Codec& codec, const Layout& layout) {
    const Header header = {.width = given_.width,
                           .height = given_.height,
                           .layout = layout,
                           .profile = profile_for(layout.color, given_.profile)};
    EncodeOptions options = options_;
    options.uncompressed = &codec != &codec_;
    auto bytes = std::make_unique<ByteStore>(most_in_memory_, path_);
    std::unique_ptr<Encoder> encoder = codec.encode(*bytes, header, options);
    const std::unique_ptr<Draft> old = std::exchange(
        draft_,
        std::make_unique<Draft>(Draft{codec, layout, std::move(bytes), std::move(encoder)}));
    if (old) {
        copy_rows_of(*old);
    }
}

void ImageWriter::copy_rows_of(Draft& old) {
    constexpr uint64_t bytes_at_once = 1U << 22U;
    const auto step = static_cast<uint32_t>(bytes_at_once / given_.row_bytes() + 1);
    // Only a file that has all of its rows can be read.
    for (uint32_t y = rows_done_; y < given_.height; y += step) {
        Picture blank(given_.width, std::min(step, given_.height - y), old.layout);
        std::fill_n(blank.row(0), blank.byte_count(), 0);
        old.encoder->write(std::move(blank));
    }
    const std::unique_ptr<Decoder> decoder = old.codec.decode(*old.bytes, {UINT64_MAX, UINT32_MAX});
    for (uint32_t y = 0; y < rows_done_; y += step) {
        const Picture rows = decoder->read(std::min(step, rows_done_ - y));
        draft_->encoder->write(PixelView(rows).convert(draft_->layout));
    }
}

std::unique_ptr<ByteStore> ImageWriter::finish() {
    failure_.throw_if_any();
    if (rows_done_ != given_.height) {
        fail(PXW_ERROR_ARGUMENT, "only {} of {} rows were given", rows_done_, given_.height);
    }
    if (!draft_) {
        fail(PXW_ERROR_ARGUMENT, "the file has been finished already");
    }
    if (opacity_ == Opacity::Not && !codec_.holds_alpha && desc_.log != nullptr) {
        const std::string warning = fmt::format(
            "{}: {} has no alpha, so the picture was flattened over white", path_, codec_.name);
        desc_.log(PXW_LOG_WARNING, warning.c_str(), desc_.log_user);
    }
    draft_->encoder.reset();
    return std::move(std::exchange(draft_, nullptr)->bytes);
}

} // namespace pxw::media
