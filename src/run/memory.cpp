#include "run/memory.h"

#include "backends/reuse.h"
#include "core/error.h"
#include "core/round_up.h"
#include "os/stopwatch.h"
#include "run/context.h"
#include "run/external_frame.h"

namespace pxw::run {
namespace {

using backend::Placement;

/// On 32 bits a picture may be larger than memory, and its size must not wrap round.
size_t saturated(uint64_t bytes) {
    return static_cast<size_t>(std::min<uint64_t>(bytes, PTRDIFF_MAX));
}

size_t if_addressable(size_t bytes) {
    if (bytes >= PTRDIFF_MAX) {
        fail(PXW_ERROR_MEMORY, "a picture is larger than this process can address");
    }
    return bytes;
}

bool is_whole_buffer(const pxw_frame& frame) {
    const pxw_buffer& buffer = *frame.buffer;
    const Format& format = format_of(frame.format);
    const pxw_frame whole = buffer.allocation->as_frame(buffer.layout);
    bool same = frame.width == whole.width && frame.height == whole.height &&
                frame.memory == whole.memory &&
                format.plane_count == buffer.layout.format.plane_count;
    for (uint32_t i = 0; i < buffer.layout.format.plane_count; ++i) {
        same = same && format.planes[i].pixel_bytes == buffer.layout.format.planes[i].pixel_bytes &&
               format.planes[i].block == buffer.layout.format.planes[i].block &&
               frame.planes[i].data == whole.planes[i].data &&
               frame.planes[i].row_stride == whole.planes[i].row_stride &&
               frame.planes[i].pixel_stride == whole.planes[i].pixel_stride;
    }
    return same;
}

void refuse_strips(const pxw_frame& frame) {
    if (frame.memory == PXW_MEMORY_STRIPS) {
        fail(PXW_ERROR_UNSUPPORTED,
             "only a graph takes a frame in strips; the graph 'null' copies");
    }
}

} // namespace

Layout::Layout(Size frame_size, pxw_format frame_format)
    : size(frame_size), format(format_of(frame_format)) {}

size_t Layout::row_stride(uint32_t plane) const {
    const size_t width = size_of_plane(format.planes[plane], size).width;
    return round_up(round_up(width, backend::row_pixel_multiple) * format.planes[plane].pixel_bytes,
                    backend::row_alignment);
}

size_t Layout::plane_bytes(uint32_t plane) const {
    return saturated(uint64_t{row_stride(plane)} *
                     size_of_plane(format.planes[plane], size).height);
}

size_t Layout::offset_of(uint32_t plane) const {
    uint64_t offset = 0;
    for (uint32_t i = 0; i < plane; ++i) {
        offset += round_up(plane_bytes(i), backend::offset_alignment);
    }
    return saturated(offset);
}

size_t Layout::bytes() const {
    const uint32_t last = format.plane_count - 1;
    return saturated(uint64_t{offset_of(last)} + plane_bytes(last));
}

Allocation::Allocation(std::shared_ptr<Context> context, size_t bytes, Placement placement)
    : context_(std::move(context)),
      buffer_(context_->device().allocate(if_addressable(bytes), placement)), bytes_(bytes),
      placement_(placement), id_(++context_->counters.buffers_allocated) {
    context_->counters.buffer_bytes_live += bytes;
}

Allocation::~Allocation() { context_->counters.buffer_bytes_live -= bytes_; }

backend::Address Allocation::address(size_t offset, size_t bytes) const {
    std::byte* host = buffer_->host_address();
    return {buffer_.get(), offset, host != nullptr ? host + offset : nullptr, bytes};
}

pxw_frame Allocation::as_frame(const Layout& layout, size_t offset) const {
    pxw_frame frame = PXW_INIT(pxw_frame);
    frame.width = layout.size.width;
    frame.height = layout.size.height;
    frame.format = layout.format.code;
    frame.memory = is_on_host() ? PXW_MEMORY_HOST : PXW_MEMORY_DEVICE;
    for (uint32_t i = 0; i < layout.format.plane_count; ++i) {
        frame.planes[i] = {is_on_host() ? buffer_->host_address() + offset + layout.offset_of(i)
                                        : nullptr,
                           static_cast<ptrdiff_t>(layout.row_stride(i)),
                           static_cast<ptrdiff_t>(layout.format.planes[i].pixel_bytes)};
    }
    return frame;
}

Allocation& reserve_buffer(std::unique_ptr<Allocation>& buffer,
                           const std::shared_ptr<Context>& context, size_t bytes,
                           backend::Placement placement) {
    if (!buffer || !backend::is_worth_keeping(buffer->bytes(), bytes)) {
        buffer.reset();
        buffer = std::make_unique<Allocation>(context, bytes, placement);
    }
    return *buffer;
}

bool BoundFrame::overlaps(const BoundFrame& other) const {
    if (is_external() || other.is_external()) {
        return externals_overlap(*this, other);
    }
    return is_on_host() && other.is_on_host() ? overlap(frame, other.frame) : owner == other.owner;
}

BoundFrame bind_frame(const pxw_frame& given, const Context& context) {
    if (given.memory == PXW_MEMORY_EXTERNAL) {
        return bind_external_frame(given, context);
    }
    BoundFrame bound;
    pxw_frame& frame = bound.frame = given;
    check_tags(frame);
    if (frame.memory == PXW_MEMORY_STRIPS) {
        if (frame.on_strip == nullptr) {
            fail(PXW_ERROR_FRAME, "it is in strips, and its on_strip is null");
        }
        return bound;
    }
    if (bound.is_on_host()) {
        complete_planes(frame);
    }
    bound.owner = frame.buffer != nullptr ? frame.buffer->allocation : nullptr;
    bound.is_native = bound.owner && &bound.owner->context() == &context && is_whole_buffer(frame);
    if (!bound.is_on_host() && !bound.is_native) {
        fail(PXW_ERROR_FRAME,
             "a frame on the device must be as pxw_frame_alloc gave it, on this context");
    }
    return bound;
}

void allocate_frame(const std::shared_ptr<Context>& context, pxw_frame& frame) {
    check_shape(shape_of(frame));
    check_tags(frame);
    if (frame.memory == PXW_MEMORY_EXTERNAL) {
        fail(PXW_ERROR_UNSUPPORTED, "external memory is the caller's to allocate");
    }
    refuse_strips(frame);
    const Layout layout(shape_of(frame).size, frame.format);
    const Placement placement =
        frame.memory == PXW_MEMORY_HOST ? Placement::Host : Placement::Device;
    const auto allocation = std::make_shared<const Allocation>(context, layout.bytes(), placement);
    frame.buffer = new pxw_buffer{allocation, layout};
    std::ranges::copy(allocation->as_frame(layout).planes, frame.planes);
}

void check_copy(const BoundFrame& from, const BoundFrame& to) {
    refuse_strips(from.frame);
    refuse_strips(to.frame);
    const Layout layout = from.layout();
    if (layout.size != to.layout().size || from.frame.format != to.frame.format) {
        fail(PXW_ERROR_FRAME, "cannot copy {}x{} {} to {}x{} {}; the graph 'null' converts formats",
             from.frame.width, from.frame.height, layout.format.name, to.frame.width,
             to.frame.height, to.layout().format.name);
    }
}

double copy_frame(const std::shared_ptr<Context>& context, const BoundFrame& from,
                  const BoundFrame& to) {
    check_copy(from, to);
    const Layout layout = from.layout();
    if (from.is_external() || to.is_external()) {
        return copy_external_frame(context, from, to);
    }
    std::optional<Allocation> staging;
    if (from.is_on_host() && to.is_on_host()) {
        const os::Stopwatch clock;
        pxw_frame source = from.frame;
        if (from.overlaps(to)) {
            source = staging.emplace(context, layout.bytes(), Placement::Host).as_frame(layout);
            copy_pixels(from.frame, source, context->pool);
        }
        copy_pixels(source, to.frame, context->pool);
        return clock.milliseconds();
    }
    if (from.owner == to.owner) {
        return 0;
    }

    if (!from.is_native || !to.is_native) {
        staging.emplace(context, layout.bytes(), Placement::Host);
    }
    if (!from.is_native) {
        copy_pixels(from.frame, staging->as_frame(layout), context->pool);
    }
    const auto whole = [&](const BoundFrame& frame) {
        return (frame.is_native ? *frame.owner : *staging).address(0, layout.bytes());
    };
    const std::array<backend::Step, 1> steps = {backend::Copy{whole(from), whole(to)}};
    std::array<double, 1> milliseconds = {};
    const std::unique_ptr<backend::Commands> commands = context->device().make_commands();
    commands->record(steps);
    commands->submit();
    commands->wait(milliseconds);
    if (!to.is_native) {
        copy_pixels(staging->as_frame(layout), to.frame, context->pool);
    }
    return milliseconds[0];
}

} // namespace pxw::run
