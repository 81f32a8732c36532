#include "codec.h"
#include "failure.h"

#include <webp/decode.h>
#include <webp/demux.h>
#include <webp/encode.h>
#include <webp/mux.h>

namespace pxw::media {
namespace {

[[noreturn]] void fail_damaged(std::string_view cause) {
    fail(PXW_ERROR_FILE, "damaged WebP: {}", cause);
}

void check_decoded(VP8StatusCode status) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) {
        throw std::bad_alloc();
    }
    if (status != VP8_STATUS_OK) {
        fail_damaged(status == VP8_STATUS_NOT_ENOUGH_DATA ? "the file is truncated"
                                                          : "the picture cannot be decoded");
    }
}

ByteView find_chunk(const WebPDemuxer* demuxer, const char* name) {
    WebPChunkIterator found;
    if (WebPDemuxGetChunk(demuxer, name, 1, &found) == 0) {
        return {};
    }
    const ByteView bytes(found.chunk.bytes, found.chunk.size);
    WebPDemuxReleaseChunkIterator(&found);
    return bytes;
}

Picture decode_webp(ByteView file, uint64_t max_pixels) {
    WebPDecoderConfig config;
    WebPInitDecoderConfig(&config);
    check_decoded(WebPGetFeatures(file.data(), file.size(), &config.input));
    if (config.input.has_animation != 0) {
        fail(PXW_ERROR_UNSUPPORTED, "an animated WebP is not supported");
    }
    Picture picture;
    picture.width = config.input.width;
    picture.height = config.input.height;
    picture.layout.has_alpha = config.input.has_alpha != 0;
    check_size(picture.width, picture.height, max_pixels);

    const WebPData data = {file.data(), file.size()};
    WebPDemuxState state = WEBP_DEMUX_PARSE_ERROR;
    const Owned<WebPDemuxer, WebPDemuxDelete> demuxer(WebPDemuxPartial(&data, &state));
    if (!demuxer || state != WEBP_DEMUX_DONE) {
        fail_damaged(state == WEBP_DEMUX_PARSE_ERROR ? "its chunks do not fit together"
                                                     : "the file is truncated");
    }
    const ByteView profile = find_chunk(demuxer.get(), "ICCP");
    picture.profile.assign(profile.begin(), profile.end());
    picture.orientation = exif_orientation(find_chunk(demuxer.get(), "EXIF"));

    picture.allocate();
    config.output.colorspace = picture.layout.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {picture.row(0), static_cast<int>(picture.row_bytes()),
                            picture.byte_count()};
    check_decoded(WebPDecode(file.data(), file.size(), &config));
    return picture;
}

WebPConfig encoder_config(const EncodeOptions& options) {
    WebPConfig config;
    WebPConfigInit(&config);
    if (options.lossless) {
        WebPConfigLosslessPreset(&config, options.effort != 0 ? options.effort : 1);
        config.exact = 1; // Keeps the colour of clear pixels.
    } else {
        config.quality = static_cast<float>(options.quality);
        config.method = options.effort != 0 ? options.effort * 2 / 3 : 2;
    }
    return config;
}

Bytes with_profile(ByteView file, ByteView profile) {
    const WebPData image = {file.data(), file.size()};
    const WebPData chunk = {profile.data(), profile.size()};
    const Owned<WebPMux, WebPMuxDelete> mux(WebPMuxCreate(&image, 0));
    WebPData whole = {};
    const Owned<WebPData, WebPDataClear> owner(&whole);
    if (!mux || WebPMuxSetChunk(mux.get(), "ICCP", &chunk, 0) != WEBP_MUX_OK ||
        WebPMuxAssemble(mux.get(), &whole) != WEBP_MUX_OK) {
        fail(PXW_ERROR_FILE, "cannot encode WebP: the ICC profile cannot be added");
    }
    return {whole.bytes, whole.bytes + whole.size};
}

Bytes encode_webp(const Picture& picture, const EncodeOptions& options) {
    WebPMemoryWriter written;
    WebPMemoryWriterInit(&written);
    const Owned<WebPMemoryWriter, WebPMemoryWriterClear> written_owner(&written);
    WebPPicture source;
    WebPPictureInit(&source);
    const Owned<WebPPicture, WebPPictureFree> source_owner(&source);
    source.width = static_cast<int>(picture.width);
    source.height = static_cast<int>(picture.height);
    source.use_argb = options.lossless ? 1 : 0;
    source.writer = WebPMemoryWrite;
    source.custom_ptr = &written;

    const auto import = picture.layout.has_alpha ? WebPPictureImportRGBA : WebPPictureImportRGB;
    if (import(&source, picture.row(0), static_cast<int>(picture.row_bytes())) == 0) {
        throw std::bad_alloc();
    }
    const WebPConfig config = encoder_config(options);
    if (WebPEncode(&config, &source) == 0) {
        if (source.error_code == VP8_ENC_ERROR_PARTITION0_OVERFLOW ||
            source.error_code == VP8_ENC_ERROR_PARTITION_OVERFLOW) {
            fail(PXW_ERROR_LIMIT, "too much detail for lossy WebP: lower the quality, raise the "
                                  "effort or go lossless");
        }
        fail(PXW_ERROR_FILE, "cannot encode WebP: libwebp's error {}",
             static_cast<int>(source.error_code));
    }
    const ByteView file(written.mem, written.size);
    return picture.profile.empty() ? Bytes(file.begin(), file.end())
                                   : with_profile(file, picture.profile);
}

} // namespace

const Codec webp_codec = {
    .name = "WebP",
    .extensions = {".webp"},
    .deepest_sample = PXW_U8,
    .holds_gray = false,
    .holds_alpha = true,
    .holds_premultiplied = false,
    .can_be_lossless = true,
    .max_side = WEBP_MAX_DIMENSION,
    .recognises =
        [](std::string_view start) { return start.starts_with("RIFF") && start.ends_with("WEBP"); },
    .decode = decode_webp,
    .encode = encode_webp,
};

} // namespace pxw::media
