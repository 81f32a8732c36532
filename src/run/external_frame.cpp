#include "run/external_frame.h"

#include "core/error.h"
#include "run/binder.h"
#include "run/ferry.h"

#include <algorithm>

namespace pxw::run {
namespace {

using backend::Direction;

/// The inputs, and then the outputs: the order in which they cross.
template <typename Body>
void for_each_external(std::span<const BoundFrame> inputs, std::span<const BoundFrame> outputs,
                       const Body& body) {
    for (const Direction direction : {Direction::In, Direction::Out}) {
        for (const BoundFrame& frame : direction == Direction::In ? inputs : outputs) {
            if (frame.is_external()) {
                body(frame, direction);
            }
        }
    }
}

void complete_external_planes(pxw_frame& frame, const pxw_external& where, bool has_buffers) {
    const Format& format = format_of(frame.format);
    for (uint32_t i = 0; has_buffers && i < format.plane_count; ++i) {
        if (where.handles[i] == 0) {
            fail(PXW_ERROR_FRAME, "plane {} has no handle", i);
        }
        frame.planes[i].data = &frame; // Only its strides count.
    }
    complete_planes(frame);
    for (uint32_t i = 0; i < format.plane_count; ++i) {
        pxw_plane& plane = frame.planes[i];
        if (plane.row_stride < 0 || plane.pixel_stride != int64_t{format.planes[i].pixel_bytes}) {
            fail(PXW_ERROR_FRAME,
                 "external plane {} must have rows that go downwards, and no padding between "
                 "pixels",
                 i);
        }
        plane.data = has_buffers ? nullptr : plane.data;
    }
}

/// A binary semaphore can be waited for once and signalled once, and an image has one layout.
void order_vulkan_uses(pxw_external& earlier, pxw_external& later, bool is_same_memory) {
    if (later.vulkan_wait_semaphore == earlier.vulkan_wait_semaphore &&
        later.vulkan_wait_value <= earlier.vulkan_wait_value) {
        later.vulkan_wait_semaphore = 0;
    }
    if (later.vulkan_signal_semaphore == earlier.vulkan_signal_semaphore) {
        later.vulkan_signal_value =
            std::max(later.vulkan_signal_value, earlier.vulkan_signal_value);
        earlier.vulkan_signal_semaphore = 0;
    }
    if (later.vulkan_signal_fence == earlier.vulkan_signal_fence) {
        earlier.vulkan_signal_fence = 0;
    }
    if (is_same_memory && later.vulkan_layout != 0) {
        earlier.vulkan_final_layout = later.vulkan_layout;
    }
}

template <typename Body>
double with_ferry(const BoundFrame& frame, Direction way, const Body& body) {
    Bridges& bridges = *frame.external.bridges;
    std::unique_ptr<Ferry> ferry = bridges.take_ferry(*frame.external.kind, way);
    const double milliseconds = body(*ferry);
    bridges.give_back(std::move(ferry));
    return milliseconds;
}

} // namespace

BoundFrame bind_external_frame(const pxw_frame& given, const Context& context, bool is_used) {
    if (given.external == nullptr) {
        fail(PXW_ERROR_ARGUMENT, "its memory is PXW_MEMORY_EXTERNAL, and 'external' is null");
    }
    const pxw_external& where = *static_cast<const pxw_external*>(given.external);
    if (const uint32_t unknown =
            where.flags & ~(PXW_EXTERNAL_BOTTOM_UP | PXW_EXTERNAL_NO_HOST_COPY |
                            PXW_EXTERNAL_IN_STREAM_ORDER | PXW_EXTERNAL_QUIET_HOST_COPY)) {
        fail(PXW_ERROR_ARGUMENT, "the flags {:#x} are unknown", unknown);
    }
    const ExternalKind& kind = external_kind(where.kind);
    BoundFrame bound = {.frame = given, .external = {where, &kind, &context.bridges(), is_used}};
    bound.frame.external = nullptr;
    check_tags(bound.frame);
    if (is_used && kind.planes != ExternalKind::Planes::Images) {
        complete_external_planes(bound.frame, where, kind.planes == ExternalKind::Planes::Buffers);
    }
    return bound;
}

bool externals_overlap(const BoundFrame& a, const BoundFrame& b) {
    if (a.external.kind != b.external.kind) {
        return false;
    }
    if (a.external.kind->planes == ExternalKind::Planes::Pointers) {
        return a.external.is_used && b.external.is_used && overlap(a.frame, b.frame);
    }
    return std::ranges::any_of(a.external.where.handles, [&](uint64_t handle) {
        return handle != 0 && std::ranges::count(b.external.where.handles, handle) > 0;
    });
}

void check_external_frames(std::span<const BoundFrame> inputs,
                           std::span<const BoundFrame> outputs) {
    for_each_external(inputs, outputs, [&](const BoundFrame& frame, Direction direction) {
        const BoundFrame::External& external = frame.external;
        const bool is_input = direction == Direction::In;
        about(
            [&] {
                return fmt::format("{} {}", is_input ? "input" : "output",
                                   &frame - (is_input ? inputs : outputs).data());
            },
            [&] {
                const backend::Bridge& bridge = external.bridges->bridge_for(*external.kind);
                if (external.is_used || bridge.has_duties(external.where)) {
                    bridge.check(describe_external(frame, direction, !external.is_used));
                }
            });
        if (external.where.kind != PXW_EXTERNAL_VULKAN_BUFFERS &&
            external.where.kind != PXW_EXTERNAL_VULKAN_IMAGES) {
            return;
        }
        bool is_later = false;
        for_each_external(inputs, outputs, [&](const BoundFrame& other, Direction /*direction*/) {
            if (is_later) {
                order_vulkan_uses(frame.external.where, other.external.where,
                                  externals_overlap(frame, other));
            }
            is_later = is_later || &other == &frame;
        });
    });
    for_each_external(inputs, outputs, [](const BoundFrame& frame, Direction /*direction*/) {
        if (void** event = frame.external.where.opencl_signal_event) {
            *event = nullptr;
        }
    });
}

void settle_external_frames(std::span<const BoundFrame> inputs,
                            std::span<const BoundFrame> outputs) noexcept {
    for_each_external(inputs, outputs, [](const BoundFrame& frame, Direction direction) {
        Bridges& bridges = *frame.external.bridges;
        try {
            if (bridges.bridge_for(*frame.external.kind).has_duties(frame.external.where)) {
                with_ferry(frame, direction,
                           [&](Ferry& ferry) { return ferry.carry(frame, nullptr); });
            }
        } catch (...) {
            bridges.context().log.write(PXW_LOG_ERROR, "a frame's semaphores were not signalled: " +
                                                           current_failure().message);
        }
    });
}

double copy_external_frame(const std::shared_ptr<Context>& context, const BoundFrame& from,
                           const BoundFrame& to) {
    const bool comes_in = from.is_external();
    const BoundFrame& theirs = comes_in ? from : to;
    const BoundFrame& ours = comes_in ? to : from;
    return with_ferry(theirs, comes_in ? Direction::In : Direction::Out, [&](Ferry& ferry) {
        if (ours.is_native) {
            return ferry.carry(theirs, ours.owner.get());
        }
        const BoundFrame between =
            ferry.spare_frame(from.layout(), ours.is_on_host() ? backend::Placement::Host
                                                               : backend::Placement::Device);
        const double first =
            comes_in ? ferry.carry(from, between.owner.get()) : copy_frame(context, from, between);
        return first +
               (comes_in ? copy_frame(context, between, to) : ferry.carry(to, between.owner.get()));
    });
}

bool has_external_frames(const Job& job) {
    return std::ranges::any_of(job.inputs, &BoundFrame::is_external) ||
           std::ranges::any_of(job.outputs, &BoundFrame::is_external);
}

void* stream_to_leave_on(const Context& context, const Job& job) {
    const auto needs_host = [](const std::shared_ptr<const Binding>& binding) {
        const plan::Lowered& lowered = binding->lowered;
        return !lowered.reports.empty() || !lowered.states.empty() || !lowered.natives.empty();
    };
    if (!context.traits().takes_streams || std::ranges::any_of(job.bindings(), needs_host)) {
        return nullptr;
    }
    void* const default_stream = std::bit_cast<void*>(uintptr_t{1}); // CU_STREAM_LEGACY
    void* common = nullptr;
    for (const std::vector<BoundFrame>* frames : {&job.inputs, &job.outputs}) {
        for (const BoundFrame& frame : *frames) {
            const pxw_external& where = frame.external.where;
            void* const stream = where.cuda_stream != nullptr ? where.cuda_stream : default_stream;
            if (frame.frame.format == 0) {
                continue;
            }
            if ((where.flags & PXW_EXTERNAL_IN_STREAM_ORDER) == 0 ||
                where.kind != PXW_EXTERNAL_CUDA_POINTERS ||
                (common != nullptr && common != stream)) {
                return nullptr;
            }
            common = stream;
        }
    }
    return common;
}

bool is_tied_to_thread(const Job& job) {
    bool is_tied = false;
    for_each_external(job.inputs, job.outputs,
                      [&](const BoundFrame& frame, Direction /*direction*/) {
                          is_tied = is_tied || frame.external.kind->is_tied_to_thread;
                      });
    return is_tied;
}

} // namespace pxw::run
