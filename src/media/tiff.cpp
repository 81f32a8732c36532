#include "codec.h"
#include "failure.h"
#include "samples.h"
#include "tiff_file.h"

#include <cstdlib>

namespace pxw::media {
namespace {

/// How the samples are stored.
struct Storage {
    uint16_t photometric;
    uint16_t bits;
    uint16_t sample_format;
    uint16_t samples; ///< In a pixel, with those that are not kept.
    bool planar;
};

Storage read_storage(const TiffFile& tiff) {
    Storage storage = {
        .photometric = tiff.field<uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
        .bits = tiff.field<uint16_t>(TIFFTAG_BITSPERSAMPLE),
        .sample_format = tiff.field<uint16_t>(TIFFTAG_SAMPLEFORMAT),
        .samples = tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL),
        .planar = tiff.field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
    const auto compression = tiff.field<uint16_t>(TIFFTAG_COMPRESSION);
    if (TIFFIsCODECConfigured(compression) == 0) {
        fail(PXW_ERROR_UNSUPPORTED, "TIFF compression {} is not supported", compression);
    }
    if (storage.photometric == PHOTOMETRIC_YCBCR && compression == COMPRESSION_JPEG &&
        !storage.planar) {
        tiff.set(TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
        storage.photometric = PHOTOMETRIC_RGB;
    }
    return storage;
}

pxw_format sample_type(const Storage& storage) {
    const bool is_float = storage.sample_format == SAMPLEFORMAT_IEEEFP;
    const bool is_unsigned =
        storage.sample_format == SAMPLEFORMAT_UINT || storage.sample_format == SAMPLEFORMAT_VOID;
    if (is_unsigned && storage.bits >= 1 && storage.bits <= 16) {
        return storage.bits > 8 ? PXW_U16 : PXW_U8;
    }
    const bool holds_light =
        storage.photometric != PHOTOMETRIC_SEPARATED && storage.photometric != PHOTOMETRIC_PALETTE;
    if (holds_light && is_float && storage.bits == 16) {
        return PXW_F16;
    }
    if (holds_light &&
        ((is_float && storage.bits == 64) || ((is_float || is_unsigned) && storage.bits == 32))) {
        return PXW_F32;
    }
    fail(PXW_ERROR_UNSUPPORTED, "this kind of TIFF with {}-bit {} samples is not supported",
         storage.bits,
         is_float      ? "float"
         : is_unsigned ? "integer"
                       : "signed or complex");
}

Layout read_layout(const TiffFile& tiff, const Storage& storage) {
    Layout layout = {.color = storage.photometric == PHOTOMETRIC_RGB         ? Color::Rgb
                              : storage.photometric == PHOTOMETRIC_SEPARATED ? Color::Cmyk
                                                                             : Color::Gray,
                     .sample = sample_type(storage)};
    if (storage.samples < layout.channels() ||
        (layout.color == Color::Cmyk &&
         tiff.field<uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK)) {
        fail(PXW_ERROR_UNSUPPORTED, "the TIFF's {} channels are not grey, RGB or CMYK",
             storage.samples);
    }
    uint16_t count = 0;
    const uint16_t* extras = nullptr;
    if (storage.samples > layout.channels() &&
        TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &extras) != 0 && count > 0) {
        layout.premultiplied = extras[0] == EXTRASAMPLE_ASSOCALPHA;
        layout.has_alpha = extras[0] != EXTRASAMPLE_UNSPECIFIED || tiff.has_undeclared_samples();
    }
    return layout;
}

/// Sample `index` of a row whose samples are packed from the high bit down.
uint32_t packed_sample(const uint8_t* row, size_t index, size_t bits) {
    uint32_t value = 0;
    for (size_t bit = index * bits; bit < (index + 1) * bits; ++bit) {
        value = (value << 1U) | ((row[bit / 8] >> (7 - bit % 8)) & 1U);
    }
    return value;
}

/// Writes sample `index` of a stored row as the type that `sample_type` chose.
void unpack_sample(const Storage& storage, const uint8_t* row, size_t index, uint8_t* to) {
    const uint8_t* from = row + index * (storage.bits / 8);
    if (storage.bits == 8) {
        *to = *from;
    } else if (storage.bits == 16) {
        store(to, load<uint16_t>(from));
    } else if (storage.bits == 64) {
        store(to, to_float(load<double>(from)));
    } else if (storage.bits == 32) {
        const bool is_float = storage.sample_format == SAMPLEFORMAT_IEEEFP;
        store(to, is_float ? load<float>(from) : to_float(load<uint32_t>(from)));
    } else {
        const float unit = static_cast<float>(packed_sample(row, index, storage.bits)) /
                           static_cast<float>((1U << storage.bits) - 1);
        if (storage.bits < 8) {
            *to = from_float<uint8_t>(unit);
        } else {
            store(to, from_float<uint16_t>(unit));
        }
    }
}

/// `count` pixels from a row of a strip or tile of one plane.
void unpack_row(const Storage& storage, const Layout& layout, size_t plane, const uint8_t* row,
                size_t count, uint8_t* to) {
    const size_t stored = storage.planar ? 1 : storage.samples;
    const size_t kept = storage.planar ? 1 : layout.channels();
    const size_t sample_bytes = layout.sample_bytes();
    if (stored == layout.channels() && storage.bits == 8 * sample_bytes && storage.bits < 32) {
        std::memcpy(to, row, count * layout.pixel_bytes());
        return;
    }
    for (size_t x = 0; x < count; ++x, to += layout.pixel_bytes()) {
        for (size_t c = 0; c < kept; ++c) {
            unpack_sample(storage, row, x * stored + c, to + (plane + c) * sample_bytes);
        }
    }
}

/// The size of a strip or a tile.
std::pair<uint32_t, uint32_t> block_size(const TiffFile& tiff, const Picture& picture) {
    if (TIFFIsTiled(tiff.get()) != 0) {
        return {tiff.field<uint32_t>(TIFFTAG_TILEWIDTH), tiff.field<uint32_t>(TIFFTAG_TILELENGTH)};
    }
    return {picture.width, std::min(tiff.field<uint32_t>(TIFFTAG_ROWSPERSTRIP), picture.height)};
}

/// A small picture can claim huge tiles, or thousands of channels.
void check_block_size(const TiffFile& tiff, const Picture& picture, uint64_t max_pixels) {
    constexpr uint64_t widest_pixel = 4 * sizeof(double);
    constexpr uint64_t always_allowed = uint64_t{1} << 24U;
    const auto [width, height] = block_size(tiff, picture);
    const uint64_t bytes =
        TIFFIsTiled(tiff.get()) != 0 ? TIFFTileSize64(tiff.get()) : TIFFStripSize64(tiff.get());
    tiff.check(bytes != 0 && width != 0 && height != 0);
    if (std::max(uint64_t{width} * height, bytes / widest_pixel) >
        std::max(max_pixels, always_allowed)) {
        fail(PXW_ERROR_LIMIT, "a TIFF strip or tile of {} bytes is over the limit of {} pixels",
             bytes, max_pixels);
    }
}

void read_samples(const TiffFile& tiff, const Storage& storage, Picture& picture) {
    TIFF* file = tiff.get();
    const bool tiled = TIFFIsTiled(file) != 0;
    const auto [block_width, block_height] = block_size(tiff, picture);
    const size_t row_bytes =
        (size_t{block_width} * (storage.planar ? 1 : storage.samples) * storage.bits + 7) / 8;
    const tmsize_t block_bytes = tiled ? TIFFTileSize(file) : TIFFStripSize(file);
    // Zeroed, since a decoder that is given too few rows may not say so.
    const Owned<void, free> block(std::calloc(block_bytes, 1));
    if (!block) {
        throw std::bad_alloc();
    }
    picture.allocate();
    const size_t planes = storage.planar ? picture.layout.channels() : 1;
    for (uint16_t plane = 0; plane < planes; ++plane) {
        for (uint32_t top = 0, rows = 0; top < picture.height; top += rows) {
            rows = std::min(block_height, picture.height - top);
            for (uint32_t left = 0, columns = 0; left < picture.width; left += columns) {
                columns = std::min(block_width, picture.width - left);
                const tmsize_t size =
                    tiled ? TIFFReadTile(file, block.get(), left, top, 0, plane)
                          : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, top, plane),
                                                 block.get(), block_bytes);
                tiff.check(size > 0 && static_cast<size_t>(size) >= rows * row_bytes);
                for (uint32_t y = 0; y < rows; ++y) {
                    unpack_row(storage, picture.layout, plane,
                               static_cast<const uint8_t*>(block.get()) + y * row_bytes, columns,
                               picture.row(top + y) + left * picture.layout.pixel_bytes());
                }
            }
        }
    }
}

void invert_gray(Picture& picture) {
    const Layout& layout = picture.layout;
    with_sample_type(layout.sample, [&]<typename T>(T) {
        for (size_t at = 0; at < picture.byte_count(); at += layout.pixel_bytes()) {
            uint8_t* pixel = picture.row(0) + at;
            const float white = layout.premultiplied ? to_float(load<T>(pixel + sizeof(T))) : 1;
            store(pixel, from_float<T>(white - to_float(load<T>(pixel))));
        }
    });
}

/// `picture` holds the indices, scaled as if they were grey.
void look_up_palette(const TiffFile& tiff, uint32_t bits, Picture& picture) {
    std::array<const uint16_t*, 3> map{};
    tiff.check(TIFFGetField(tiff.get(), TIFFTAG_COLORMAP, &map[0], &map[1], &map[2]) != 0);
    const auto last_index = static_cast<float>((1U << bits) - 1);
    const std::unique_ptr<uint8_t[]> indices = std::move(picture.pixels);
    const size_t index_step = picture.layout.pixel_bytes();
    picture.layout.color = Color::Rgb;
    picture.layout.premultiplied = false;
    picture.allocate();
    with_sample_type(picture.layout.sample, [&]<typename T>(T) {
        for (size_t i = 0; i < size_t{picture.width} * picture.height; ++i) {
            const uint8_t* from = &indices[i * index_step];
            uint8_t* to = picture.row(0) + i * picture.layout.pixel_bytes();
            const long index = std::lrint(to_float(load<T>(from)) * last_index);
            for (size_t c = 0; c < map.size(); ++c) {
                // Writers widen 8-bit colours by 256 or by 257. The high byte undoes both.
                const uint16_t value = map[c][index];
                store(to + c * sizeof(T), static_cast<T>(sizeof(T) == 1 ? value >> 8U : value));
            }
            if (picture.layout.has_alpha) {
                store(to + 3 * sizeof(T), load<T>(from + sizeof(T)));
            }
        }
    });
}

/// For YCbCr, which libtiff turns into 8-bit RGB.
void read_converted(const TiffFile& tiff, Picture& picture) {
    std::array<char, 1024> reason{};
    if (TIFFRGBAImageOK(tiff.get(), reason.data()) == 0) {
        fail(PXW_ERROR_UNSUPPORTED, "this kind of TIFF is not supported: {}", reason.data());
    }
    const size_t count = size_t{picture.width} * picture.height;
    const auto packed = std::make_unique_for_overwrite<uint32_t[]>(count);
    // Asking for the file's own orientation leaves the rows as stored.
    tiff.check(TIFFReadRGBAImageOriented(tiff.get(), picture.width, picture.height, packed.get(),
                                         static_cast<int>(picture.orientation), 1) != 0);
    picture.allocate();
    for (size_t i = 0; i < count; ++i) {
        for (size_t c = 0; c < 3; ++c) {
            picture.pixels[3 * i + c] = static_cast<uint8_t>(packed[i] >> (8 * c));
        }
    }
}

Picture decode_tiff(ByteView file, uint64_t max_pixels) {
    const TiffFile tiff(file);
    tiff.check(true);
    Picture picture;
    picture.width = tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH);
    picture.height = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH);
    picture.orientation = tiff.field<uint16_t>(TIFFTAG_ORIENTATION);
    check_size(picture.width, picture.height, max_pixels);
    const uint8_t* profile = nullptr;
    if (uint32_t size = 0; TIFFGetField(tiff.get(), TIFFTAG_ICCPROFILE, &size, &profile) != 0) {
        picture.profile.assign(profile, profile + size);
    }

    const Storage storage = read_storage(tiff);
    check_block_size(tiff, picture, max_pixels);
    picture.has_more = TIFFLastDirectory(tiff.get()) == 0;
    if (storage.photometric == PHOTOMETRIC_YCBCR) {
        read_converted(tiff, picture);
        return picture;
    }
    if (storage.photometric > PHOTOMETRIC_PALETTE && storage.photometric != PHOTOMETRIC_SEPARATED) {
        fail(PXW_ERROR_UNSUPPORTED,
             "a TIFF must be grey, palette, RGB, CMYK or YCbCr, and this one is in Lab or another "
             "colour space (photometric {})",
             storage.photometric);
    }
    picture.layout = read_layout(tiff, storage);
    read_samples(tiff, storage, picture);
    if (storage.photometric == PHOTOMETRIC_MINISWHITE) {
        invert_gray(picture);
    } else if (storage.photometric == PHOTOMETRIC_PALETTE) {
        look_up_palette(tiff, storage.bits, picture);
    }
    return picture;
}

void write_tags(const TiffFile& tiff, const Picture& picture, int effort) {
    const Layout& layout = picture.layout;
    tiff.set(TIFFTAG_IMAGEWIDTH, picture.width);
    tiff.set(TIFFTAG_IMAGELENGTH, picture.height);
    tiff.set(TIFFTAG_BITSPERSAMPLE, static_cast<int>(8 * layout.sample_bytes()));
    tiff.set(TIFFTAG_SAMPLESPERPIXEL, static_cast<int>(layout.channels()));
    tiff.set(TIFFTAG_SAMPLEFORMAT, layout.is_float() ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT);
    tiff.set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    tiff.set(TIFFTAG_PHOTOMETRIC,
             layout.color == Color::Gray ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    tiff.set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    tiff.set(TIFFTAG_ZIPQUALITY, std::max(effort, 1));
    if (!layout.is_float()) { // Many readers lack the predictor for floats.
        tiff.set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    }
    if (layout.has_alpha) {
        const uint16_t kind =
            layout.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
        tiff.set(TIFFTAG_EXTRASAMPLES, 1, &kind);
    }
    if (!picture.profile.empty()) {
        tiff.set(TIFFTAG_ICCPROFILE, static_cast<uint32_t>(picture.profile.size()),
                 picture.profile.data());
    }
}

Bytes encode_tiff(const Picture& picture, const EncodeOptions& options) {
    constexpr size_t strip_bytes = size_t{1} << 18U;
    constexpr size_t most_for_32_bit_offsets = 4'000'000'000;
    Bytes file;
    const TiffFile tiff(file, picture.byte_count() > most_for_32_bit_offsets ? "w8" : "w");
    write_tags(tiff, picture, options.effort);
    const size_t rows = std::clamp<size_t>(strip_bytes / picture.row_bytes(), 1, picture.height);
    tiff.set(TIFFTAG_ROWSPERSTRIP, static_cast<uint32_t>(rows));
    Bytes strip; // libtiff may change the bytes that it is given.
    for (size_t top = 0; top < picture.height; top += rows) {
        strip.assign(picture.row(top), picture.row(std::min<size_t>(top + rows, picture.height)));
        tiff.check(TIFFWriteEncodedStrip(tiff.get(), static_cast<uint32_t>(top / rows),
                                         strip.data(), static_cast<tmsize_t>(strip.size())) >= 0);
    }
    tiff.check(TIFFFlush(tiff.get()) != 0);
    return file;
}

bool recognises(std::string_view start) {
    using namespace std::string_view_literals;
    const std::string_view mark = start.substr(0, 4);
    return mark == "II*\0"sv || mark == "MM\0*"sv || mark == "II+\0"sv || mark == "MM\0+"sv;
}

} // namespace

const Codec tiff_codec = {
    .name = "TIFF",
    .extensions = {".tif", ".tiff"},
    .deepest_sample = PXW_F32,
    .holds_gray = true,
    .holds_alpha = true,
    .holds_premultiplied = true,
    .can_be_lossless = true,
    .max_side = UINT32_MAX,
    .recognises = recognises,
    .decode = decode_tiff,
    .encode = encode_tiff,
};

} // namespace pxw::media
