#include "codec.h"

#include "../os/ascii.h"
#include "failure.h"
#include "locations.h"
#include "system.h"

#include <algorithm>

namespace pxw::media {
namespace {

constexpr std::array codecs = {&png_codec, &jpeg_codec, &webp_codec, &tiff_codec};

const Codec& if_built(const Codec& codec) {
    if (codec.decode == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "this pixweld was built without the library for {}",
             codec.name);
    }
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is never a temporary.
    return codec;
}

} // namespace

bool starts_as_webp(std::string_view start) {
    return start.starts_with("RIFF") && start.ends_with("WEBP");
}

#ifdef PXW_WITHOUT_WEBP
const Codec webp_codec = [] {
    Codec known_only = {};
    known_only.name = "WebP";
    known_only.extensions = {".webp"};
    known_only.recognises = starts_as_webp;
    return known_only;
}();
#endif

void PixelLimits::check(const Header& header) const {
    // No graph takes a longer side, and one row of it could fill the memory.
    constexpr uint32_t longest_side = 1'000'000;
    check_size(header.width, header.height, header.width > longest_side ? at_once : in_all);
}

void PixelLimits::check_whole(const Header& header, const char* kind) const {
    if (uint64_t{header.width} * header.height > at_once) {
        fail(PXW_ERROR_LIMIT, "{} is decoded whole, and {}x{} is over the limit of {} pixels", kind,
             header.width, header.height, at_once);
    }
}

const Codec& codec_for_content(ByteView start) {
    start = start.first(std::min(start.size(), signature_size));
    for (const Codec* codec : codecs) {
        if (codec->recognises({reinterpret_cast<const char*>(start.data()), start.size()})) {
            return if_built(*codec);
        }
    }
    fail(PXW_ERROR_FILE, "{}",
         start.empty()                   ? "the file is empty"
         : start.size() < signature_size ? "the file is truncated, or not an image"
                                         : "not a PNG, JPEG, WebP or TIFF file");
}

const Codec& codec_for_extension(std::string_view path) {
    const std::string lower = os::lower_case(path);
    for (const Codec* codec : codecs) {
        for (const std::string_view extension : codec->extensions) {
            if (!extension.empty() && lower.ends_with(extension)) {
                return if_built(*codec);
            }
        }
    }
    fail(PXW_ERROR_UNSUPPORTED, "the extension is not .png, .jpg, .jpeg, .webp, .tif or .tiff");
}

bool looks_like_image(const std::string& path) {
    const Owned<std::FILE, fclose> file(os::fopen_to_read(path));
    std::string text(signature_size, '\0');
    text.resize(file ? std::fread(text.data(), 1, text.size(), file.get()) : 0);
    const std::string extension = "." + extension_of(path);
    // Raw frames may start with any bytes, and MJPEG starts as a JPEG does.
    return !names_raw_frames(path) && extension != ".mjpeg" &&
           std::any_of(codecs.begin(), codecs.end(), [&](const Codec* codec) {
               return codec->recognises(text) || codec->extensions[0] == extension ||
                      codec->extensions[1] == extension;
           });
}

} // namespace pxw::media
