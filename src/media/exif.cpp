#include "codec.h"
#include "failure.h"

#include <libexif/exif-data.h>

#include <algorithm>

namespace pxw::media {

uint32_t exif_orientation(ByteView exif) {
    // libexif needs the prefix, which PNG's and most of WebP's chunks lack.
    Bytes block = {'E', 'x', 'i', 'f', 0, 0};
    if (exif.size() >= block.size() && std::equal(block.begin(), block.end(), exif.begin())) {
        block.clear();
    }
    std::copy(exif.begin(), exif.end(), std::back_inserter(block));

    const Owned<ExifData, exif_data_unref> data(exif_data_new());
    if (!data) {
        throw std::bad_alloc();
    }
    exif_data_unset_option(data.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data.get(), block.data(), static_cast<unsigned>(block.size()));
    const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const ExifByteOrder order = exif_data_get_byte_order(data.get());
    uint32_t orientation = 1;
    if (entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
        orientation = exif_get_short(entry->data, order);
    } else if (entry != nullptr && entry->format == EXIF_FORMAT_LONG && entry->size >= 4) {
        orientation = exif_get_long(entry->data, order);
    }
    return orientation >= 1 && orientation <= 8 ? orientation : 1;
}

} // namespace pxw::media
