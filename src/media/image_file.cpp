#include "image_file.h"

#include "color.h"
#include "failure.h"
#include "locations.h"
#include "pixel_view.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <system_error>

namespace pxw::media {
namespace {

constexpr std::array codecs = {&png_codec, &jpeg_codec, &webp_codec, &tiff_codec};

[[noreturn]] void fail_reading() {
    fail(PXW_ERROR_FILE, "cannot read: {}", std::generic_category().message(errno));
}

/// Appends up to `count` bytes, and says whether there were that many.
bool read_more(std::FILE* file, size_t count, Bytes& bytes) {
    const size_t end = bytes.size();
    bytes.resize(end + count);
    const size_t got = std::fread(bytes.data() + end, 1, count, file);
    if (std::ferror(file) != 0) {
        fail_reading();
    }
    bytes.resize(end + got);
    return got == count;
}

const Codec& codec_for_content(ByteView start) {
    for (const Codec* codec : codecs) {
        if (codec->recognises({reinterpret_cast<const char*>(start.data()), start.size()})) {
            return *codec;
        }
    }
    fail(PXW_ERROR_FILE, "{}",
         start.empty()                   ? "the file is empty"
         : start.size() < signature_size ? "the file is truncated, or not an image"
                                         : "not a PNG, JPEG, WebP or TIFF file");
}

Picture decode_file(const std::string& path, uint64_t max_pixels) {
    const Owned<std::FILE, fclose> file(std::fopen(path.c_str(), "rb"));
    if (!file) {
        fail_reading();
    }
    Bytes bytes;
    read_more(file.get(), signature_size, bytes);
    const Codec& codec = codec_for_content(bytes);
    while (read_more(file.get(), size_t{1} << 18U, bytes)) {
    }
    return codec.decode(bytes, max_pixels);
}

/// The layout that is nearest to the pixels' own among those that the file holds.
Layout choose_layout(const Codec& codec, const PixelView& view, uint32_t flags, bool opaque,
                     ByteView profile) {
    const Layout& own = view.layout();
    const bool wants_gray = own.color == Color::Gray || (flags & PXW_IMAGE_DETECT_GRAY) != 0;
    const bool gray =
        wants_gray && codec.holds_gray && !profile_is_for(profile, Color::Rgb) && view.is_gray();
    const bool has_alpha = own.has_alpha && codec.holds_alpha &&
                           !(opaque && (flags & PXW_IMAGE_DROP_OPAQUE_ALPHA) != 0);
    return {.color = gray ? Color::Gray : Color::Rgb,
            .has_alpha = has_alpha,
            .premultiplied = has_alpha && own.premultiplied && codec.holds_premultiplied,
            .sample = std::min(own.sample, codec.deepest_sample)};
}

EncodeOptions check_options(const Codec& codec, const pxw_image_write_desc& desc) {
    constexpr uint32_t known_flags =
        PXW_IMAGE_LOSSLESS | PXW_IMAGE_DROP_OPAQUE_ALPHA | PXW_IMAGE_DETECT_GRAY;
    const bool lossless = (desc.flags & PXW_IMAGE_LOSSLESS) != 0;
    if ((desc.flags & ~known_flags) != 0) {
        fail(PXW_ERROR_ARGUMENT, "unknown flags {:#x}", desc.flags & ~known_flags);
    }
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

} // namespace

Image read_image(const std::string& path, uint64_t max_pixels) {
    Picture picture = decode_file(path, max_pixels);
    const Layout layout = picture.layout;
    const bool has_more = picture.has_more;
    // An RGB profile says how to show grey too, and some programs write that.
    if (!profile_is_for(picture.profile, layout.color) &&
        !(layout.color == Color::Gray && profile_is_for(picture.profile, Color::Rgb))) {
        picture.profile.clear();
    }
    if (layout.color == Color::Cmyk) {
        picture = cmyk_to_rgb(std::move(picture));
    } else if (layout.color == Color::Gray && layout.has_alpha) {
        Layout rgba = layout;
        rgba.color = Color::Rgb;
        picture.pixels = PixelView(picture).convert(rgba).pixels;
        picture.layout = rgba;
    }
    return {std::move(picture), layout.color == Color::Gray, has_more};
}

const Codec& codec_for_extension(std::string_view path) {
    std::string lower(path);
    for (char& c : lower) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    for (const Codec* codec : codecs) {
        for (const std::string_view extension : codec->extensions) {
            if (!extension.empty() && lower.ends_with(extension)) {
                return *codec;
            }
        }
    }
    fail(PXW_ERROR_UNSUPPORTED, "the extension is not .png, .jpg, .jpeg, .webp, .tif or .tiff");
}

bool looks_like_image(const std::string& path) {
    const Owned<std::FILE, fclose> file(std::fopen(path.c_str(), "rb"));
    Bytes start;
    if (file) {
        read_more(file.get(), signature_size, start);
    }
    const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
    const std::string extension = "." + extension_of(path);
    // Raw frames may start with any bytes, and MJPEG starts as a JPEG does.
    return !names_raw_frames(path) && extension != ".mjpeg" &&
           std::any_of(codecs.begin(), codecs.end(), [&](const Codec* codec) {
               return codec->recognises(text) || codec->extensions[0] == extension ||
                      codec->extensions[1] == extension;
           });
}

Bytes encode_image(const std::string& path, const pxw_frame& frame,
                   const pxw_image_write_desc& desc) {
    const Codec& codec = codec_for_extension(path);
    const EncodeOptions options = check_options(codec, desc);
    const PixelView view(frame);
    if (std::max(view.width(), view.height()) > codec.max_side) {
        fail(PXW_ERROR_LIMIT, "{}x{} is too large for {}, which holds at most {} pixels a side",
             view.width(), view.height(), codec.name, codec.max_side);
    }
    const ByteView profile(static_cast<const uint8_t*>(frame.icc_profile),
                           frame.icc_profile != nullptr ? frame.icc_profile_size : 0);
    const bool opaque = view.is_opaque();
    const bool flatten = !opaque && !codec.holds_alpha;
    Picture picture =
        view.convert(choose_layout(codec, view, desc.flags, opaque, profile), flatten);
    if (profile_is_for(profile, picture.layout.color)) {
        picture.profile.assign(profile.begin(), profile.end());
    } else if (profile_is_for(profile, Color::Gray)) {
        picture.profile = rgb_profile_like(profile);
    }
    if (flatten && desc.log != nullptr) {
        const std::string warning = fmt::format(
            "{}: {} has no alpha, so the picture was flattened over white", path, codec.name);
        desc.log(PXW_LOG_WARNING, warning.c_str(), desc.log_user);
    }
    return codec.encode(picture, options);
}

} // namespace pxw::media
