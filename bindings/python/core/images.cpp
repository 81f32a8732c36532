#include "frames.h"

#include <pixweld/media.h>

#include <nanobind/stl/vector.h>

namespace pixweld::python {
namespace {

using Image = detail::Handle<pxw_image, pxw_image_destroy>;

nb::list decode(const HeldContext& on, const std::vector<nb::bytes>& files, uint64_t max_pixels) {
    pxw_image_read_desc desc = PXW_INIT(pxw_image_read_desc);
    desc.max_pixels = max_pixels;
    std::vector<const void*> starts;
    std::vector<size_t> sizes;
    for (const nb::bytes& file : files) {
        starts.push_back(file.data());
        sizes.push_back(file.size());
    }
    std::vector<Image> images;
    without_gil([&] {
        std::vector<pxw_image*> made(files.size());
        check(pxw_image_decode(on.context->get(), starts.data(), sizes.data(),
                               static_cast<uint32_t>(files.size()), &desc, made.data()));
        images = std::vector<Image>(made.begin(), made.end());
        for (const Image& image : images) {
            if (pxw_image_has_more(image.get()) != 0) {
                keep_warning(PXW_LOG_WARNING, "only a file's first page or frame is read", nullptr);
            }
        }
    });
    nb::list frames;
    for (Image& image : images) {
        HeldFrame held(*pxw_image_frame(image.get()));
        held.owner = nb::capsule(image.release(), [](void* owned) noexcept {
            pxw_image_destroy(static_cast<pxw_image*>(owned));
        });
        frames.append(held);
    }
    return frames;
}

void write_image(const nb::bytes& path, const HeldFrame& held, uint32_t quality, uint32_t flags) {
    pxw_image_write_desc desc = PXW_INIT(pxw_image_write_desc);
    desc.flags = flags;
    desc.quality = quality;
    desc.log = keep_warning;
    const char* const name = path.c_str();
    without_gil([&] { check(pxw_image_write(name, &held.frame, &desc)); });
}

} // namespace

void bind_images(nb::module_& module) {
    module.def("decode", decode, nb::arg("on"), nb::arg("files"), nb::arg("max_pixels") = 0);
    module.def("write_image", write_image);
}

} // namespace pixweld::python
