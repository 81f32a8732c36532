// The C interface: it checks arguments and stops exceptions.
#include "api_checks.h"
#include "atomic_write.h"
#include "failure.h"
#include "image.h"
#include "image_writer.h"
#include "in_parallel.h"

using namespace pxw::media;

namespace {

/// More of a file that comes a piece at a time waits on the disk.
constexpr size_t most_waiting_in_memory = size_t{1} << 20U;

} // namespace

struct pxw_image : Image {
    using Image::Image;
};

/// A writer behind a frame of strips.
struct pxw_image_writer : ImageWriter {
    pxw_image_writer(const char* path, const pxw_frame& like, const pxw_image_write_desc& desc)
        : ImageWriter(path, like, desc, most_waiting_in_memory), frame(like) {
        frame.struct_size = sizeof frame;
        std::fill(std::begin(frame.planes), std::end(frame.planes), pxw_plane{});
        frame.memory = PXW_MEMORY_STRIPS;
        frame.buffer = nullptr;
        frame.external = nullptr;
        frame.on_strip = on_strip;
        frame.strip_user = this;
    }

    static pxw_status on_strip(const pxw_frame* strip, pxw_rect area, void* user) {
        auto& self = *static_cast<pxw_image_writer*>(user);
        return as_status([&] {
            require(strip, "strip");
            about_file(self.path(), [&] { self.take(read_struct(strip, "strip"), area); });
        });
    }

    void take(pxw_frame strip, const pxw_rect& area) {
        if (rows_done() == 0) { // A run's region may start anywhere.
            first = area;
        }
        if (area.x != first.x || area.y != first.y + rows_done() || area.width != frame.width ||
            area.height > frame.height - rows_done()) {
            fail(PXW_ERROR_ARGUMENT,
                 "{}x{} at {},{} is not the next whole rows, after {}, of {}x{}", area.width,
                 area.height, area.x, area.y, rows_done(), frame.width, frame.height);
        }
        check_strip(strip, area, frame.format);
        strip.alpha = frame.alpha;
        strip.orientation = 1;
        write(PixelView(strip));
    }

    pxw_frame frame;
    pxw_rect first = {};
};

namespace {

pxw_image_read_desc checked_read_desc(const pxw_image_read_desc* given) {
    const pxw_image_read_desc desc = read_struct(given, "desc");
    check_flags(desc.flags, PXW_IMAGE_READ_TRUSTED);
    return desc;
}

pxw_file encode(const char* path, const pxw_frame* frame, const pxw_image_write_desc* desc) {
    require(path, "path");
    return about_file(path, [&] {
        require(frame, "frame");
        const pxw_frame whole = read_struct(frame, "frame");
        ImageWriter writer(path, whole, read_struct(desc, "desc"), SIZE_MAX);
        writer.write(PixelView(whole));
        return pxw_file{path, writer.finish()};
    });
}

} // namespace

pxw_status pxw_file_create(const char* path, const void* bytes, size_t size, pxw_file** file) {
    return as_status([&] {
        clear_handles(file, "file");
        require(path, "path");
        if (size != 0) {
            require(bytes, "bytes");
        }
        auto content = std::make_unique<ByteStore>(std::max(size, most_waiting_in_memory), path);
        content->append({static_cast<const uint8_t*>(bytes), size});
        *file = new pxw_file{path, std::move(content)};
    });
}

pxw_status pxw_file_append(pxw_file* file, const void* bytes, size_t size) {
    return as_status([&] {
        require(file, "file");
        if (size != 0) {
            require(bytes, "bytes");
            about_file(file->path, [&] {
                file->bytes->append({static_cast<const uint8_t*>(bytes), size});
            });
        }
    });
}

void pxw_file_destroy(pxw_file* file) { delete file; }

pxw_status pxw_file_check(const char* path) {
    return as_status([&] {
        require(path, "path");
        check_writable(path);
    });
}

pxw_status pxw_file_write(const pxw_file* const* files, uint32_t count) {
    return as_status([&] {
        for (uint32_t i = 0; i < count; ++i) {
            require(files, "files");
            require(files[i], "files[i]");
        }
        write_atomically({files, count});
    });
}

pxw_status pxw_image_read(const char* path, const pxw_image_read_desc* desc, pxw_image** image) {
    return as_status([&] {
        clear_handles(image, "image");
        require(path, "path");
        const pxw_image_read_desc asked = checked_read_desc(desc);
        *image = about_file(path, [&] { return new pxw_image(path, asked); });
    });
}

pxw_status pxw_image_decode(pxw_context* context, const void* const* files, const size_t* sizes,
                            uint32_t count, const pxw_image_read_desc* desc, pxw_image** images) {
    return as_status([&] {
        clear_handles(images, "images", count);
        const pxw_image_read_desc asked = checked_read_desc(desc);
        if (count == 0) {
            return;
        }
        require(files, "files");
        require(sizes, "sizes");
        GpuJpeg* const gpu = GpuJpeg::of(context);
        std::vector<std::unique_ptr<pxw_image>> decoded(count);
        in_parallel(count, asked.threads, [&](uint32_t i) {
            const std::string name = fmt::format("file {}", i);
            decoded[i] = about_file(name, [&] {
                if (sizes[i] != 0) {
                    require(files[i], "files[i]");
                }
                const ByteView content(static_cast<const uint8_t*>(files[i]), sizes[i]);
                return std::make_unique<pxw_image>(name, content, asked, gpu);
            });
        });
        for (uint32_t i = 0; i < count; ++i) {
            images[i] = decoded[i].release();
        }
    });
}

void pxw_image_destroy(pxw_image* image) { delete image; }

pxw_status pxw_image_load(const pxw_image_request* request, void* /*user*/) {
    return as_status([&] {
        require(request, "request");
        const pxw_image_request asked = read_struct(request, "request");
        pxw_image_read_desc desc = PXW_INIT(pxw_image_read_desc);
        desc.max_pixels = asked.max_pixels;
        const Image image = about_file(asked.path, [&] { return Image(asked.path, desc); });
        pixweld::check(asked.deliver(request, &image.frame()));
    });
}

const pxw_frame* pxw_image_frame(const pxw_image* image) {
    return image != nullptr ? &image->frame() : nullptr;
}

uint32_t pxw_image_is_gray(const pxw_image* image) {
    return image != nullptr && image->is_gray() ? 1 : 0;
}

uint32_t pxw_image_has_more(const pxw_image* image) {
    return image != nullptr && image->has_more() ? 1 : 0;
}

pxw_status pxw_image_verify(const pxw_image* image) {
    return as_status([&] {
        require(image, "image");
        about_file(image->path(), [&] { image->verify(); });
    });
}

pxw_status pxw_image_convert(const pxw_image* image, const void* icc_profile,
                             size_t icc_profile_size, pxw_image** converted) {
    return as_status([&] {
        clear_handles(converted, "converted");
        require(image, "image");
        const ByteView profile(static_cast<const uint8_t*>(icc_profile),
                               icc_profile != nullptr ? icc_profile_size : 0);
        *converted = about_file(image->path(), [&] { return new pxw_image(*image, profile); });
    });
}

pxw_status pxw_image_type_describe(const char* path, pxw_image_type_info* info) {
    return as_status([&] {
        require(path, "path");
        require(info, "info");
        const Codec* codec = about_file(path, [&] { return &codec_for_extension(path); });
        *info = {.struct_size = read_struct(info, "info").struct_size,
                 .name = codec->name,
                 .deepest_sample = codec->deepest_sample,
                 .holds_gray = codec->holds_gray,
                 .holds_alpha = codec->holds_alpha,
                 .holds_premultiplied = codec->holds_premultiplied,
                 .can_be_lossless = codec->can_be_lossless,
                 .max_side = codec->max_side};
    });
}

pxw_status pxw_image_encode(const char* path, const pxw_frame* frame,
                            const pxw_image_write_desc* desc, pxw_file** file) {
    return as_status([&] {
        clear_handles(file, "file");
        *file = new pxw_file(encode(path, frame, desc));
    });
}

pxw_status pxw_image_write(const char* path, const pxw_frame* frame,
                           const pxw_image_write_desc* desc) {
    return as_status([&] {
        const pxw_file file = encode(path, frame, desc);
        write_atomically(std::array{&file});
    });
}

pxw_status pxw_image_writer_create(const char* path, const pxw_frame* like,
                                   const pxw_image_write_desc* desc, pxw_image_writer** writer) {
    return as_status([&] {
        clear_handles(writer, "writer");
        require(path, "path");
        require(like, "like");
        check_writable(path);
        about_file(path, [&] {
            const pxw_frame frame = read_struct(like, "like");
            if (frame.orientation > 1) {
                fail(PXW_ERROR_FRAME, "strips must be upright, not in orientation {}",
                     frame.orientation);
            }
            *writer = new pxw_image_writer(path, frame, read_struct(desc, "desc"));
        });
    });
}

void pxw_image_writer_destroy(pxw_image_writer* writer) { delete writer; }

const pxw_frame* pxw_image_writer_frame(const pxw_image_writer* writer) {
    return writer != nullptr ? &writer->frame : nullptr;
}

pxw_status pxw_image_writer_finish(pxw_image_writer* writer, pxw_file** file) {
    return as_status([&] {
        clear_handles(file, "file");
        require(writer, "writer");
        *file = about_file(writer->path(), [&] {
            return new pxw_file{writer->path(), writer->finish()};
        });
    });
}
