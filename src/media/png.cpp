// The iCCP chunk is handled here as raw bytes, because libpng drops or refuses a profile that it
// finds fault with, and the pixels would then be shown in the wrong colours.
#include "codec.h"
#include "failure.h"

#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <csetjmp>
#include <cstdio>
#include <cstring>

namespace pxw::media {
namespace {

constexpr size_t max_chunk_bytes = size_t{64} << 20U;
constexpr bool swaps_samples = std::endian::native == std::endian::little;

const png_byte* chunk_names(const char* names) { return reinterpret_cast<const png_byte*>(names); }

/// Owns libpng's state, and turns its jumps into exceptions.
class PngSession {
public:
    enum class Mode : uint8_t { Read, Write };

    explicit PngSession(Mode mode) : mode_(mode) {
        const auto create = mode == Mode::Read ? png_create_read_struct : png_create_write_struct;
        png = create(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, const char*) {});
        info = png_create_info_struct(png);
        if (info == nullptr) {
            destroy();
            throw std::bad_alloc();
        }
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    }
    PngSession(const PngSession&) = delete;
    PngSession& operator=(const PngSession&) = delete;
    ~PngSession() { destroy(); }

    /// An error jumps out of `steps`, which must therefore hold nothing with a destructor.
    template <typename Steps> void run(const Steps& steps) {
        if (setjmp(png_jmpbuf(png)) != 0) {
            fail(PXW_ERROR_FILE, "{} PNG: {}", mode_ == Mode::Read ? "damaged" : "cannot encode",
                 message_.data());
        }
        steps();
    }

    png_structp png = nullptr;
    png_infop info = nullptr;

private:
    static void on_error(png_structp png, const char* message) {
        auto& text = static_cast<PngSession*>(png_get_error_ptr(png))->message_;
        std::snprintf(text.data(), text.size(), "%s", message);
        png_longjmp(png, 1);
    }

    void destroy() {
        if (mode_ == Mode::Read) {
            png_destroy_read_struct(&png, &info, nullptr);
        } else {
            png_destroy_write_struct(&png, &info);
        }
    }

    Mode mode_;
    std::array<char, 256> message_{};
};

void read_bytes(png_structp png, png_bytep to, size_t count) {
    ByteView& rest = *static_cast<ByteView*>(png_get_io_ptr(png));
    if (count > rest.size()) {
        png_error(png, "the file is truncated");
    }
    std::memcpy(to, rest.data(), count);
    rest = rest.subspan(count);
}

void write_bytes(png_structp png, png_bytep from, size_t count) {
    Bytes& file = *static_cast<Bytes*>(png_get_io_ptr(png));
    const size_t end = file.size();
    if (!try_resize(file, end + count)) {
        png_error(png, "out of memory");
    }
    std::memcpy(file.data() + end, from, count);
}

/// The chunk holds a name, its closing zero, a zero for the method and then a zlib stream.
Bytes unpack_profile(ByteView chunk) {
    const size_t start = std::find(chunk.begin(), chunk.end(), 0) - chunk.begin() + 2;
    int result = start < chunk.size() ? Z_BUF_ERROR : Z_DATA_ERROR;
    Bytes profile;
    for (size_t room = size_t{1} << 16U; result == Z_BUF_ERROR && room <= max_chunk_bytes;
         room *= 4) {
        profile.resize(room);
        uLongf size = room;
        result = uncompress(profile.data(), &size, &chunk[start], chunk.size() - start);
        profile.resize(size);
    }
    if (result != Z_OK) {
        fail(PXW_ERROR_FILE, "damaged PNG: its ICC profile cannot be unpacked");
    }
    return profile;
}

Bytes pack_profile(ByteView profile) {
    Bytes chunk = {'I', 'C', 'C', 0, 0};
    const size_t start = chunk.size();
    uLongf size = compressBound(profile.size());
    chunk.resize(start + size);
    if (compress(&chunk[start], &size, profile.data(), profile.size()) != Z_OK) {
        throw std::bad_alloc();
    }
    chunk.resize(start + size);
    return chunk;
}

void read_metadata(const PngSession& session, Picture& picture) {
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(session.png, session.info, &chunks);
    for (const png_unknown_chunk& chunk : std::span(chunks, count)) {
        const ByteView bytes(chunk.data, chunk.size);
        if (std::memcmp(chunk.name, "eXIf", 4) == 0) {
            picture.orientation = exif_orientation(bytes);
        } else if (std::memcmp(chunk.name, "iCCP", 4) == 0 && picture.profile.empty()) {
            picture.profile = unpack_profile(bytes);
        } else if (std::memcmp(chunk.name, "acTL", 4) == 0) {
            picture.has_more = true;
        }
    }
}

Picture decode_png(ByteView file, uint64_t max_pixels) {
    PngSession session(PngSession::Mode::Read);
    Picture picture;
    session.run([&] {
        png_structp png = session.png;
        png_infop info = session.info;
        png_set_read_fn(png, &file, read_bytes);
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        png_set_chunk_malloc_max(png, max_chunk_bytes);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, chunk_names("iCCP\0eXIf\0acTL"),
                                    3);
        png_read_info(png, info);
        picture.width = png_get_image_width(png, info);
        picture.height = png_get_image_height(png, info);
        check_size(picture.width, picture.height, max_pixels);

        png_set_expand(png);
        if (swaps_samples) {
            png_set_swap(png);
        }
        const int passes = png_set_interlace_handling(png);
        png_read_update_info(png, info);
        const int type = png_get_color_type(png, info);
        picture.layout = {.color = (type & PNG_COLOR_MASK_COLOR) != 0 ? Color::Rgb : Color::Gray,
                          .has_alpha = (type & PNG_COLOR_MASK_ALPHA) != 0,
                          .sample = png_get_bit_depth(png, info) == 16 ? PXW_U16 : PXW_U8};
        picture.allocate();
        for (int pass = 0; pass < passes; ++pass) {
            for (uint32_t y = 0; y < picture.height; ++y) {
                png_read_row(png, picture.row(y), nullptr);
            }
        }
        png_read_end(png, info);
    });
    read_metadata(session, picture);
    return picture;
}

Bytes encode_png(const Picture& picture, const EncodeOptions& options) {
    PngSession session(PngSession::Mode::Write);
    const Bytes profile_chunk = picture.profile.empty() ? Bytes() : pack_profile(picture.profile);
    Bytes file;
    session.run([&] {
        png_structp png = session.png;
        const Layout& layout = picture.layout;
        png_set_write_fn(png, &file, write_bytes, [](png_structp) {});
        png_set_compression_buffer_size(png, size_t{1} << 16U);
        png_set_IHDR(png, session.info, picture.width, picture.height,
                     layout.sample == PXW_U16 ? 16 : 8,
                     (layout.color == Color::Rgb ? PNG_COLOR_MASK_COLOR : 0) |
                         (layout.has_alpha ? PNG_COLOR_MASK_ALPHA : 0),
                     PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
        if (options.effort == 0) {
            // Photographs have few long matches: searching for them takes most of the time.
            png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
            png_set_compression_strategy(png, Z_RLE);
        }
        png_set_compression_level(png, std::max(options.effort, 1));
        png_write_info(png, session.info);
        if (!profile_chunk.empty()) {
            png_write_chunk(png, chunk_names("iCCP"), profile_chunk.data(), profile_chunk.size());
        }
        if (swaps_samples) {
            png_set_swap(png);
        }
        for (uint32_t y = 0; y < picture.height; ++y) {
            png_write_row(png, picture.row(y));
        }
        png_write_end(png, nullptr);
    });
    return file;
}

} // namespace

const Codec png_codec = {
    .name = "PNG",
    .extensions = {".png"},
    .deepest_sample = PXW_U16,
    .holds_gray = true,
    .holds_alpha = true,
    .holds_premultiplied = false,
    .can_be_lossless = true,
    .max_side = PNG_UINT_31_MAX,
    .recognises = [](std::string_view start) { return start.starts_with("\x89PNG"); },
    .decode = decode_png,
    .encode = encode_png,
};

} // namespace pxw::media
