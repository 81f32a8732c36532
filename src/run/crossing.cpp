#include "run/crossing.h"

#include "core/error.h"
#include "run/context.h"

#include <algorithm>

namespace pxw::run {
namespace {

/// Kernels touch a row's padding, so they can have only rows that need none.
bool rows_suit_kernels(const backend::ExternalPlane& plane) {
    return plane.row_bytes() == plane.our_stride && plane.theirs.row_stride > 0 &&
           plane.theirs.row_stride % backend::row_alignment == 0;
}

std::atomic<uint64_t> last_passage_id = 0;

} // namespace

backend::ExternalFrame describe_external(const BoundFrame& frame, backend::Direction direction,
                                         bool is_unused) {
    const Layout layout = frame.layout();
    backend::ExternalFrame described = {.where = &frame.external.where,
                                        .direction = direction,
                                        .format = frame.frame.format,
                                        .size = layout.size,
                                        .plane_count = layout.format.plane_count,
                                        .is_unused = is_unused};
    if (is_unused) {
        return described;
    }
    described.our_bytes = layout.bytes();
    for (uint32_t i = 0; i < described.plane_count; ++i) {
        const PlaneFormat& format = layout.format.planes[i];
        described.all_planes[i] = {frame.frame.planes[i], size_of_plane(format, layout.size),
                                   format.pixel_bytes, layout.offset_of(i), layout.row_stride(i)};
    }
    return described;
}

void Crossing::open(const std::shared_ptr<Context>& context, const BoundFrame& frame,
                    const Use& use) {
    const ExternalKind& kind = *frame.external.kind;
    backend::Bridge& bridge = context->bridges().bridge_for(kind);
    const bool is_new_link = !link_ || bridge_ != &bridge;
    if (is_new_link) {
        link_.reset();
        link_ = bridge.make_link();
        bridge_ = &bridge;
    }
    frame_ = describe_external(frame, use.direction, use.is_unused);
    frame_.suits_kernels =
        use.may_stay && use.inner == nullptr && !use.is_unused && !frame_.is_bottom_up() &&
        std::ranges::all_of(frame_.planes(), [&](const backend::ExternalPlane& plane) {
            return rows_suit_kernels(plane) &&
                   plane.their_bytes() <= context->traits().max_plane_bytes;
        });
    passage_ = link_->plan(frame_);
    if (is_new_link || passage_.is_new) {
        passage_id_ = ++last_passage_id;
    }
    if (passage_.route == PXW_ROUTE_HOST_COPY && !use.is_unused) {
        if ((frame_.where->flags & PXW_EXTERNAL_NO_HOST_COPY) != 0) {
            fail(PXW_ERROR_UNSUPPORTED,
                 "{} would be copied through host memory, which the frame forbids: {}", kind.name,
                 passage_.obstacle);
        }
        if ((frame_.where->flags & PXW_EXTERNAL_QUIET_HOST_COPY) == 0) {
            context->bridges().warn_of_host_copy(kind, passage_.obstacle);
        }
    }
    place(context, use);
    bound_ = &frame;
}

void Crossing::place(const std::shared_ptr<Context>& context, const Use& use) {
    using backend::Placement;
    const Allocation* inner = use.inner;
    outer_ = inner_ = {};
    buffer_ids_ = {};
    if (passage_.route == PXW_ROUTE_IN_PLACE || frame_.is_unused) {
        return;
    }
    const size_t bytes = frame_.our_bytes;
    const bool is_by_host = passage_.route == PXW_ROUTE_HOST_COPY;
    // Kernels may read an input many times and in any order, so not across a bus.
    const bool is_too_far = is_by_host && frame_.is_input() && !context->traits().unified_memory;
    if (inner == nullptr && (must_turn() || is_too_far)) {
        inner = &reserve_buffer(inner_buffer_, context, bytes, Placement::Device);
    }
    if (passage_.buffer != nullptr) {
        outer_ = {passage_.buffer, 0, passage_.buffer->host_address(), bytes};
    } else {
        const Allocation* outer = inner;
        if (inner == nullptr || must_turn() || (is_by_host && !inner->is_on_host())) {
            if (outer_buffer_ && outer_buffer_->is_on_host() != is_by_host) {
                outer_buffer_.reset();
            }
            outer = &reserve_buffer(outer_buffer_, context, bytes,
                                    is_by_host ? Placement::Host : Placement::Device);
        }
        outer_ = outer->address(outer == inner ? use.inner_offset : 0, bytes);
        buffer_ids_[0] = outer->id();
    }
    inner_ = inner != nullptr ? inner->address(use.inner_offset, bytes) : outer_;
    buffer_ids_[1] = inner != nullptr ? inner->id() : 0;
}

void Crossing::drop() {
    close();
    link_.reset();
}

backend::Address Crossing::plane(uint32_t index) const {
    return passage_.route == PXW_ROUTE_IN_PLACE ? passage_.in_place[index]
                                                : plane_in(inner_, frame_.all_planes[index]);
}

ptrdiff_t Crossing::stride(uint32_t index) const {
    const backend::ExternalPlane& plane = frame_.all_planes[index];
    return passage_.route == PXW_ROUTE_IN_PLACE ? plane.theirs.row_stride
                                                : static_cast<ptrdiff_t>(plane.our_stride);
}

void Crossing::add_identities(StepList& steps) const {
    for (const uint64_t id : {passage_id_, buffer_ids_[0], buffer_ids_[1]}) {
        steps.depend_on(id);
    }
}

void Crossing::add_steps_before(const std::shared_ptr<Context>& context, StepList& steps) {
    if (passage_.before != nullptr) {
        steps.add<backend::Foreign>().work = passage_.before;
    }
    if (frame_.is_input()) {
        add_move(context, outer_, inner_, steps);
    }
}

void Crossing::add_steps_after(const std::shared_ptr<Context>& context, StepList& steps) {
    if (!frame_.is_input()) {
        add_move(context, inner_, outer_, steps);
    }
    if (passage_.after != nullptr) {
        steps.add<backend::Foreign>().work = passage_.after;
    }
}

void Crossing::add_move(const std::shared_ptr<Context>& context, const backend::Address& from,
                        const backend::Address& to, StepList& steps) {
    if (from == to) {
        return;
    }
    if (must_turn()) {
        turner_.add(context, frame_, from, to, steps);
    } else {
        steps.add<backend::Copy>() = {from, to};
    }
}

void Crossing::finish() {
    link_->finish();
    const BoundFrame& bound = *std::exchange(bound_, nullptr);
    if (frame_.is_unused) {
        return;
    }
    bound.external.route = passage_.route;
    if (passage_.route == PXW_ROUTE_HOST_COPY) {
        Counters& counters = bound.external.bridges->context().counters;
        (frame_.is_input() ? counters.bytes_uploaded : counters.bytes_downloaded) +=
            bound.pixel_bytes();
    }
}

} // namespace pxw::run
