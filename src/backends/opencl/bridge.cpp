#include "backends/external.h"
#include "backends/opencl/gpu.h"
#include "backends/reuse.h"

namespace pxw::backend {
namespace opencl {
namespace {

cl_mem their_memory(const ExternalFrame& frame, uint32_t plane) {
    return std::bit_cast<cl_mem>(static_cast<uintptr_t>(frame.where->handles[plane]));
}

bool has_images(const ExternalFrame& frame) {
    return frame.where->kind == PXW_EXTERNAL_OPENCL_IMAGES;
}

template <typename T, typename Get> T property(Get get, cl_mem memory, cl_uint name) {
    T value = {};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a handle.
    if (get(memory, name, sizeof(T), &value, nullptr) != CL_SUCCESS) {
        fail(PXW_ERROR_FRAME, "OpenCL does not know its handle");
    }
    return value;
}

/// The frame's own queue and the adopted one wait for each other.
class OpenclLink final : public Link {
public:
    explicit OpenclLink(const Gpu& gpu) : gpu_(gpu), api_(gpu.api()) {}

    Passage plan(const ExternalFrame& frame) override {
        frame_ = &frame;
        stays_ = frame.suits_kernels && !has_images(frame);
        for (uint32_t i = 0; stays_ && i < frame.plane_count; ++i) {
            // Kernels may also read what they write.
            const cl_mem_flags barred =
                CL_MEM_WRITE_ONLY | (frame.is_input() ? 0 : CL_MEM_READ_ONLY);
            stays_ = frame.where->offsets[i] % row_alignment == 0 &&
                     (property<cl_mem_flags>(api_.clGetMemObjectInfo, their_memory(frame, i),
                                             CL_MEM_FLAGS) &
                      barred) == 0;
        }
        Passage passage = {.route = stays_ ? PXW_ROUTE_IN_PLACE : PXW_ROUTE_DEVICE_COPY,
                           .before = &before_,
                           .after = &after_};
        for (uint32_t i = 0; stays_ && i < frame.plane_count; ++i) {
            theirs_[i].handle = frame.where->handles[i];
            passage.in_place[i] = {&theirs_[i], frame.where->offsets[i], nullptr,
                                   frame.all_planes[i].their_bytes()};
        }
        return passage;
    }

    void start(const Address& ours) override { ours_ = ours; }

private:
    /// Where some rows lie: in a buffer, or else on the host.
    struct Rows {
        cl_mem memory;
        size_t offset;
        size_t stride;
        std::byte* host = nullptr;
    };

    /// An event for all that is on the queue, which other queues can wait for.
    Owned<cl_event> mark(cl_command_queue queue) const {
        cl_event event = nullptr;
        check(api_.clEnqueueMarkerWithWaitList(queue, 0, nullptr, &event),
              "clEnqueueMarkerWithWaitList");
        Owned<cl_event> owned(event, api_.clReleaseEvent);
        check(api_.clFlush(queue), "clFlush");
        return owned;
    }

    void await(cl_command_queue queue, cl_event event) const {
        check(api_.clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr),
              "clEnqueueBarrierWithWaitList");
    }

    void add_before(void* commands) {
        auto* const queue = static_cast<cl_command_queue>(commands);
        if (gpu_.adopted_queue() != nullptr) {
            await(queue, mark(gpu_.adopted_queue()).get());
        }
        if (void* event = frame_->where->opencl_wait_event) {
            await(queue, static_cast<cl_event>(event));
        }
        if (frame_->is_input()) {
            copy(queue);
        }
    }

    void add_after(void* commands) {
        auto* const queue = static_cast<cl_command_queue>(commands);
        if (!frame_->is_input()) {
            copy(queue);
        }
        Owned<cl_event> done = mark(queue);
        if (gpu_.adopted_queue() != nullptr) {
            await(gpu_.adopted_queue(), done.get());
        }
        if (void** given = frame_->where->opencl_signal_event) {
            // An input and an output may name the same place.
            const Owned<cl_event> earlier(static_cast<cl_event>(*given), api_.clReleaseEvent);
            *given = done.release();
        }
    }

    void copy(cl_command_queue queue) {
        for (uint32_t i = 0; !stays_ && i < frame_->plane_count; ++i) {
            const ExternalPlane& plane = frame_->all_planes[i];
            const Rows ours = {memory_at(ours_), plane.our_offset, plane.our_stride, ours_.host};
            cl_mem theirs = their_memory(*frame_, i);
            if (!has_images(*frame_)) {
                copy_rows(queue, plane, ours,
                          {theirs, frame_->where->offsets[i],
                           static_cast<size_t>(plane.theirs.row_stride)});
            } else if (ours.host == nullptr && ours.stride == plane.row_bytes()) {
                copy_image(queue, plane, ours, theirs);
            } else if (frame_->is_input()) {
                copy_image(queue, plane, tight_rows(plane), theirs);
                copy_rows(queue, plane, ours, tight_rows(plane));
            } else {
                copy_rows(queue, plane, ours, tight_rows(plane));
                copy_image(queue, plane, tight_rows(plane), theirs);
            }
        }
    }

    /// OpenCL copies an image only to and from rows with no padding.
    Rows tight_rows(const ExternalPlane& plane) {
        if (!is_worth_keeping(tight_bytes_, frame_->our_bytes)) {
            tight_ = gpu_.make_memory(frame_->our_bytes);
            tight_bytes_ = frame_->our_bytes;
        }
        return {tight_.get(), 0, plane.row_bytes()};
    }

    void copy_image(cl_command_queue queue, const ExternalPlane& plane, const Rows& rows,
                    cl_mem image) const {
        const std::array<size_t, 3> origin = {};
        const std::array<size_t, 3> size = {plane.size.width, plane.size.height, 1};
        check(frame_->is_input()
                  ? api_.clEnqueueCopyImageToBuffer(queue, image, rows.memory, origin.data(),
                                                    size.data(), rows.offset, 0, nullptr, nullptr)
                  : api_.clEnqueueCopyBufferToImage(queue, rows.memory, image, rows.offset,
                                                    origin.data(), size.data(), 0, nullptr,
                                                    nullptr),
              "copy of an image");
    }

    /// NVIDIA's driver wants a whole stride for each row, which a buffer's last row need not have.
    void copy_rows(cl_command_queue queue, const ExternalPlane& plane, const Rows& ours,
                   const Rows& theirs) const {
        const size_t bytes = plane.row_bytes();
        const size_t last = plane.size.height - 1;
        if (theirs.stride == bytes) {
            copy_rectangle(queue, {bytes, last + 1, 1}, ours, theirs);
            return;
        }
        const auto last_of = [&](const Rows& rows) {
            return Rows{rows.memory, rows.offset + last * rows.stride, bytes, rows.host};
        };
        if (last > 0) {
            copy_rectangle(queue, {bytes, last, 1}, ours, theirs);
        }
        copy_rectangle(queue, {bytes, 1, 1}, last_of(ours), last_of(theirs));
    }

    void copy_rectangle(cl_command_queue queue, const std::array<size_t, 3>& size, const Rows& ours,
                        const Rows& theirs) const {
        const auto origin = [](const Rows& rows) {
            return std::array<size_t, 3>{rows.offset, 0, 0};
        };
        const auto with_host = [&](auto enqueue) {
            return enqueue(queue, theirs.memory, CL_FALSE, origin(theirs).data(),
                           origin(ours).data(), size.data(), theirs.stride, 0, ours.stride, 0,
                           ours.host, 0, nullptr, nullptr);
        };
        const Rows& from = frame_->is_input() ? theirs : ours;
        const Rows& to = frame_->is_input() ? ours : theirs;
        check(ours.host == nullptr
                  ? api_.clEnqueueCopyBufferRect(queue, from.memory, to.memory, origin(from).data(),
                                                 origin(to).data(), size.data(), from.stride, 0,
                                                 to.stride, 0, 0, nullptr, nullptr)
              : frame_->is_input() ? with_host(api_.clEnqueueReadBufferRect)
                                   : with_host(api_.clEnqueueWriteBufferRect),
              "copy of rows");
    }

    const Gpu& gpu_;
    const Api& api_;
    const ExternalFrame* frame_ = nullptr;
    Address ours_;
    bool stays_ = false;
    std::array<BorrowedBuffer, PXW_MAX_PLANES> theirs_;
    Owned<cl_mem> tight_ = {nullptr, nullptr};
    size_t tight_bytes_ = 0;
    StepOf<OpenclLink, &OpenclLink::add_before> before_{*this};
    StepOf<OpenclLink, &OpenclLink::add_after> after_{*this};
};

class OpenclBridge final : public Bridge {
public:
    explicit OpenclBridge(const Gpu& gpu) : gpu_(gpu) {}

    void check(const ExternalFrame& frame) const override {
        if (has_images(frame)) {
            check_images(frame, frame.plane_count);
        }
        for (uint32_t i = 0; i < frame.plane_count; ++i) {
            check_plane(frame, i);
        }
    }

    std::unique_ptr<Link> make_link() override { return std::make_unique<OpenclLink>(gpu_); }

private:
    void check_plane(const ExternalFrame& frame, uint32_t plane) const {
        const Api& api = gpu_.api();
        cl_mem memory = their_memory(frame, plane);
        if (property<cl_context>(api.clGetMemObjectInfo, memory, CL_MEM_CONTEXT) !=
            gpu_.context()) {
            fail(PXW_ERROR_FRAME,
                 "plane {} is of another OpenCL context; adopt a queue of that one", plane);
        }
        if (property<cl_mem_object_type>(api.clGetMemObjectInfo, memory, CL_MEM_TYPE) !=
            (has_images(frame) ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_BUFFER)) {
            fail(PXW_ERROR_FRAME, "plane {} is not a {}", plane,
                 has_images(frame) ? "2D image" : "buffer");
        }
        if (!has_images(frame)) {
            check_extent(frame, plane,
                         property<size_t>(api.clGetMemObjectInfo, memory, CL_MEM_SIZE));
            return;
        }
        const auto number = [&](cl_image_info name) {
            return static_cast<uint32_t>(property<size_t>(api.clGetImageInfo, memory, name));
        };
        check_texels(frame, plane, {number(CL_IMAGE_WIDTH), number(CL_IMAGE_HEIGHT)},
                     number(CL_IMAGE_ELEMENT_SIZE));
    }

    const Gpu& gpu_;
};

} // namespace
} // namespace opencl

std::unique_ptr<Bridge> make_opencl_bridge(const BridgeOptions& options) {
    const opencl::Gpu* gpu = opencl::gpu_of(options.device);
    if (gpu == nullptr) {
        fail(PXW_ERROR_UNSUPPORTED, "only 'opencl' can");
    }
    return std::make_unique<opencl::OpenclBridge>(*gpu);
}

} // namespace pxw::backend
