#include "codec.h"
#include "failure.h"

#include <cstdio> // jpeglib.h needs FILE.

#include <jpeglib.h>

#include <jerror.h>

#include <algorithm>
#include <csetjmp>
#include <cstdlib>
#include <cstring>

namespace pxw::media {
namespace {

/// Each scan of a progressive file costs a pass over the picture. Encoders write about ten.
constexpr int max_scans = 500;
/// A profile is split among at most 255 markers.
constexpr size_t max_profile_bytes = size_t{255} * 65519;

/// Whether a warning is about a quirk of real cameras' files that leaves the pixels whole.
bool is_harmless(j_common_ptr common) {
    switch (common->err->msg_code) {
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL: return true;
    case JWRN_EXTRANEOUS_DATA: {
        // After a scan, more than a little padding means that the decoder lost its place.
        const auto* jpeg = reinterpret_cast<j_decompress_ptr>(common);
        const int count = common->err->msg_parm.i[0];
        const JOCTET* end = jpeg->src->next_input_byte;
        return jpeg->input_scan_number == 0 || count <= 8 ||
               std::all_of(end - 8, end, [](JOCTET byte) { return byte == 0; });
    }
    default: return false;
    }
}

/// Turns libjpeg's errors into exceptions, and its warnings too: it would fill the rest of a
/// truncated picture with grey and carry on.
struct Errors : jpeg_error_mgr {
    explicit Errors(const char* failure_prefix) : jpeg_error_mgr(), prefix(failure_prefix) {
        jpeg_std_error(this);
        error_exit = [](j_common_ptr common) {
            auto& self = *static_cast<Errors*>(common->err);
            self.format_message(common, self.message.data());
            std::longjmp(self.jump, 1);
        };
        emit_message = [](j_common_ptr common, int level) {
            if (level < 0 && !is_harmless(common)) {
                common->err->error_exit(common);
            }
        };
    }

    /// An error jumps out of `steps`, which must therefore hold nothing with a destructor.
    template <typename Steps> void run(const Steps& steps) {
        if (setjmp(jump) == 0) {
            steps();
        } else if (msg_code == JERR_OUT_OF_MEMORY) {
            throw std::bad_alloc();
        } else if (msg_code == JERR_BAD_PRECISION || msg_code == JERR_SOF_UNSUPPORTED) {
            fail(PXW_ERROR_UNSUPPORTED, "{}", message.data());
        } else {
            fail(PXW_ERROR_FILE, "{}: {}", prefix,
                 msg_code == JWRN_JPEG_EOF ? "the file is truncated" : message.data());
        }
    }

    const char* prefix;
    std::jmp_buf jump{};
    std::array<char, JMSG_LENGTH_MAX> message{};
};

template <typename Jpeg> struct JpegSession : Jpeg {
    explicit JpegSession(Errors& errors) : Jpeg() { this->err = &errors; }
    JpegSession(const JpegSession&) = delete;
    JpegSession& operator=(const JpegSession&) = delete;
    ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(static_cast<Jpeg*>(this))); }
};

struct Destination : jpeg_destination_mgr {
    Destination() : jpeg_destination_mgr() {
        init_destination = [](j_compress_ptr jpeg) { grow(jpeg); };
        empty_output_buffer = grow;
        term_destination = [](j_compress_ptr) {};
    }

    static boolean grow(j_compress_ptr jpeg) {
        constexpr size_t step = size_t{1} << 16U;
        auto& self = *static_cast<Destination*>(jpeg->dest);
        const size_t used = self.bytes.size();
        if (!try_resize(self.bytes, used + step)) {
            ERREXIT(jpeg, JERR_OUT_OF_MEMORY);
        }
        self.next_output_byte = self.bytes.data() + used;
        self.free_in_buffer = step;
        return TRUE;
    }

    Bytes take() {
        bytes.resize(bytes.size() - free_in_buffer);
        return std::move(bytes);
    }

    Bytes bytes;
};

uint32_t read_orientation(const jpeg_decompress_struct& jpeg) {
    for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
        if (marker->marker == JPEG_APP0 + 1 && marker->data_length > 6 &&
            std::memcmp(marker->data, "Exif", 4) == 0) {
            return exif_orientation({marker->data, marker->data_length});
        }
    }
    return 1;
}

Bytes take_profile(JOCTET* data, unsigned size) {
    const Owned<JOCTET, free> owner(data);
    return {data, data + size};
}

Color color_of(const jpeg_decompress_struct& jpeg) {
    switch (jpeg.out_color_space) {
    case JCS_GRAYSCALE: return Color::Gray;
    case JCS_RGB: return Color::Rgb;
    case JCS_CMYK: return Color::Cmyk;
    default:
        fail(PXW_ERROR_UNSUPPORTED, "a JPEG of {} channels is not supported", jpeg.num_components);
    }
}

/// Takes in a file of several scans whole, as jpeg_start_decompress would, but counting them.
void consume_scans(jpeg_decompress_struct& jpeg) {
    while (jpeg_consume_input(&jpeg) != JPEG_REACHED_EOI) {
        if (jpeg.input_scan_number > max_scans) {
            fail(PXW_ERROR_LIMIT, "the JPEG is over the limit of {} scans", max_scans);
        }
    }
    jpeg_start_output(&jpeg, jpeg.input_scan_number);
}

Picture decode_jpeg(ByteView file, uint64_t max_pixels) {
    Errors errors("damaged JPEG");
    JpegSession<jpeg_decompress_struct> jpeg(errors);
    Picture picture;
    errors.run([&] {
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, file.data(), file.size());
        jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xFFFF);
        jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xFFFF);
        jpeg_read_header(&jpeg, TRUE);
        check_size(jpeg.image_width, jpeg.image_height, max_pixels);
        picture.width = jpeg.image_width;
        picture.height = jpeg.image_height;
        picture.layout.color = color_of(jpeg);
        picture.orientation = read_orientation(jpeg);
        JOCTET* profile = nullptr;
        if (unsigned size = 0; jpeg_read_icc_profile(&jpeg, &profile, &size) != 0) {
            picture.profile = take_profile(profile, size);
        }
        picture.allocate();

        jpeg.buffered_image = jpeg_has_multiple_scans(&jpeg);
        jpeg_start_decompress(&jpeg);
        if (jpeg.buffered_image != 0) {
            consume_scans(jpeg);
        }
        while (jpeg.output_scanline < jpeg.output_height) {
            JSAMPROW row = picture.row(jpeg.output_scanline);
            jpeg_read_scanlines(&jpeg, &row, 1);
        }
        if (jpeg.buffered_image != 0) {
            jpeg_finish_output(&jpeg);
        }
        jpeg_finish_decompress(&jpeg);
    });
    if (picture.layout.color == Color::Cmyk && jpeg.saw_Adobe_marker != 0) {
        for (uint8_t& ink : std::span(picture.row(0), picture.byte_count())) {
            ink = static_cast<uint8_t>(255 - ink); // Adobe stores no ink as 255.
        }
    }
    return picture;
}

Bytes encode_jpeg(const Picture& picture, const EncodeOptions& options) {
    if (picture.profile.size() > max_profile_bytes) {
        fail(PXW_ERROR_LIMIT, "JPEG holds an ICC profile of at most {} bytes", max_profile_bytes);
    }
    Errors errors("cannot encode JPEG");
    Destination destination;
    JpegSession<jpeg_compress_struct> jpeg(errors);
    errors.run([&] {
        jpeg_create_compress(&jpeg);
        jpeg.dest = &destination;
        jpeg.image_width = picture.width;
        jpeg.image_height = picture.height;
        jpeg.input_components = static_cast<int>(picture.layout.channels());
        jpeg.in_color_space = picture.layout.color == Color::Gray ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_set_defaults(&jpeg);
        jpeg_set_quality(&jpeg, options.quality, TRUE);
        jpeg.optimize_coding = options.effort > 1 ? TRUE : FALSE;
        if (options.quality >= 90) { // Here halving the chroma would be the largest loss.
            jpeg.comp_info[0].h_samp_factor = 1;
            jpeg.comp_info[0].v_samp_factor = 1;
        }
        jpeg_start_compress(&jpeg, TRUE);
        if (!picture.profile.empty()) {
            jpeg_write_icc_profile(&jpeg, picture.profile.data(),
                                   static_cast<unsigned>(picture.profile.size()));
        }
        for (uint32_t y = 0; y < picture.height; ++y) {
            JSAMPROW row = picture.row(y);
            jpeg_write_scanlines(&jpeg, &row, 1);
        }
        jpeg_finish_compress(&jpeg);
    });
    return destination.take();
}

} // namespace

const Codec jpeg_codec = {
    .name = "JPEG",
    .extensions = {".jpg", ".jpeg"},
    .deepest_sample = PXW_U8,
    .holds_gray = true,
    .holds_alpha = false,
    .holds_premultiplied = false,
    .can_be_lossless = false,
    .max_side = JPEG_MAX_DIMENSION,
    .recognises = [](std::string_view start) { return start.starts_with("\xFF\xD8"); },
    .decode = decode_jpeg,
    .encode = encode_jpeg,
};

} // namespace pxw::media
