#include "core/constant_picture.h"

#include "core/error.h"
#include "core/limits.h"
#include "core/thread_pool.h"

#include <algorithm>
#include <functional>
#include <optional>

namespace pxw {
namespace {

/// The same pixels, with strides that walk them upright.
pxw_frame seen_upright(pxw_frame frame) {
    const uint32_t turn = frame.orientation;
    pxw_plane& plane = frame.planes[0];
    const auto mirror = [&](ptrdiff_t& stride, uint32_t count) {
        plane.data = static_cast<std::byte*>(plane.data) + stride * (count - 1);
        stride = -stride;
    };
    if (turn == 2 || turn == 3 || turn >= 7) {
        mirror(plane.pixel_stride, frame.width);
    }
    if (turn == 3 || turn == 4 || turn == 6 || turn == 7) {
        mirror(plane.row_stride, frame.height);
    }
    if (swaps_axes(turn)) {
        std::swap(plane.pixel_stride, plane.row_stride);
        std::swap(frame.width, frame.height);
    }
    return frame;
}

ConstantPicture constant_copy_of(const pxw_frame* given) {
    if (given == nullptr || given->struct_size < sizeof(pxw_frame) ||
        given->memory != PXW_MEMORY_HOST) {
        fail(PXW_ERROR_ARGUMENT, "the image loader must deliver a frame in host memory");
    }
    const auto* bytes = reinterpret_cast<const unsigned char*>(given);
    if (std::any_of(bytes + sizeof *given, bytes + given->struct_size, std::identity())) {
        fail(PXW_ERROR_UNSUPPORTED,
             "the image loader sets a field that this pixweld does not have");
    }
    pxw_frame frame = *given;
    check_shape(shape_of(frame));
    complete_planes(frame);
    frame = seen_upright(frame);
    ConstantPicture picture({frame.width, frame.height}, frame.format);
    picture.alpha = frame.alpha;
    ThreadPool this_thread(1);
    copy_pixels(frame, picture.as_frame(), this_thread);
    return picture;
}

struct Delivery {
    std::optional<ConstantPicture> picture;
    Failure failure;
};

pxw_status take_delivery(const pxw_image_request* request, const pxw_frame* frame) {
    Delivery& delivery = *static_cast<Delivery*>(request->receiver);
    try {
        delivery.picture = constant_copy_of(frame);
        return PXW_OK;
    } catch (...) {
        delivery.failure = current_failure();
        return pxw_fail(delivery.failure.status, delivery.failure.message.c_str());
    }
}

} // namespace

ConstantPicture::ConstantPicture(Size picture_size, pxw_format picture_format)
    : size(picture_size), format(picture_format) {
    if (const Format& known = frame_format_of(format); known.is_yuv || known.plane_count > 1) {
        fail(PXW_ERROR_UNSUPPORTED, "a filter's picture must be RGB or grey in one plane, not {}",
             known.name);
    }
    check_size(size.width, size.height);
    if (size.pixels() > limits::constant_pixels) {
        fail(PXW_ERROR_LIMIT, "{}x{} is over the limit of {} pixels for a filter's picture",
             size.width, size.height, limits::constant_pixels);
    }
    pixels.resize(static_cast<size_t>(size.pixels() * pixel_bytes()));
}

pxw_frame ConstantPicture::as_frame() const {
    pxw_frame frame = PXW_INIT(pxw_frame);
    frame.width = size.width;
    frame.height = size.height;
    frame.format = format;
    frame.planes[0].data = const_cast<std::byte*>(pixels.data());
    complete_planes(frame);
    return frame;
}

ConstantPicture ImageLoader::load(const std::string& path) const {
    if (callback_ == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED,
             "{}: this context cannot read image files; set `load_image` in its pxw_context_desc, "
             "as a rule to pxw_image_load of <pixweld/media.h>",
             path);
    }
    Delivery delivery;
    const pxw_image_request request = {sizeof request, path.c_str(), limits::constant_pixels,
                                       take_delivery, &delivery};
    constexpr const char* no_reason = "the image loader gave no picture";
    pxw_fail(PXW_ERROR_FILE, no_reason); // Or a silent callback would leave an older message.
    const pxw_status status = callback_(&request, user_);
    if (delivery.failure.status == PXW_OK && (status != PXW_OK || !delivery.picture)) {
        delivery.failure = {status < 0 ? status : pxw_status{PXW_ERROR_FILE},
                            status != PXW_OK ? pxw_last_error() : no_reason};
    }
    if (delivery.failure.status != PXW_OK || !delivery.picture) {
        const std::string& message = delivery.failure.message;
        throw Error(delivery.failure.status,
                    message.starts_with(path + ": ") ? message : path + ": " + message);
    }
    return std::move(*delivery.picture);
}

} // namespace pxw
