#pragma once

#include "run/blocks.h"
#include "run/history.h"
#include "run/native_step.h"
#include "run/submitter.h"

namespace pxw::run {

/// The buffers and commands of one frame in flight.
class Slot {
public:
    /// `stream` is the caller's, or null.
    Slot(std::shared_ptr<Context> context, void* stream)
        : context_(std::move(context)), submitter_(context_, stream) {}

    /// Takes a frame whose program is compiled to the device and back.
    void run(Job& job, History::Turn& turn, Report& report);
    [[nodiscard]] bool is_busy() const { return submitter_.is_busy(); }

private:
    using Buffer = std::unique_ptr<Allocation>;

    /// Where kernels find one input or output in this frame.
    struct Port {
        Buffer staging;   ///< For a caller's frame that kernels cannot use as it is.
        Buffer on_device; ///< For a frame on the host that kernels do not reach there.
        const Allocation* copied_to = nullptr; ///< Where such an output goes afterwards.
        std::array<backend::Address, PXW_MAX_PLANES> planes;
        std::array<ptrdiff_t, PXW_MAX_PLANES> strides = {};
        bool is_staged = false;
    };

    /// The runs of one submit.
    struct Part {
        uint32_t runs;
        bool is_first;
        bool is_last;
    };

    void read_results(const Binding& binding, Report& report) const;
    void open_crossings(const Job& job);
    /// Leaves the outputs whole, unless they are external and it is not the last.
    void submit(Job& job, Part part, History::Turn& turn, Report& report);
    Allocation& reserve(Buffer& buffer, size_t bytes, backend::Placement placement);
    [[nodiscard]] bool runs_in_place(const BoundFrame& frame) const;
    void point_at(Port& port, const Allocation& allocation, const Layout& layout);
    void point_at(Port& port, const Crossing& crossing, const BoundFrame& frame);
    /// Gives the buffer that holds the frame, or null for the caller's own memory.
    const Allocation* locate(Port& port, const BoundFrame& frame, bool must_stage);
    void place_input(const Job& job, uint32_t index, uint32_t runs);
    void place_output(const Job& job, uint32_t index);
    void place_intermediates(const Binding& binding);
    void place_natives(Job& job, bool is_last);
    void place_reports(const Binding& binding);
    /// Gives the buffer in which kernels find the blocks, and after them each state's age.
    const Allocation& place_blocks(const Binding& binding, const History::Turn& turn);
    [[nodiscard]] const Port& port_of(const plan::PlaneRef& plane) const;
    void add_passes(const Binding& binding, History::Turn& turn);
    void add_copy(const Allocation& from, const Allocation& to, size_t bytes);
    void stage(const pxw_frame& from, const pxw_frame& to, uint64_t bytes);

    std::shared_ptr<Context> context_;
    std::vector<Port> inputs_;
    std::vector<Port> outputs_;
    std::vector<Buffer> intermediates_;
    std::vector<Buffer> reports_;
    std::vector<NativeStep> natives_;
    Crossings crossings_;
    Blocks blocks_;
    StepList wanted_;
    Submitter submitter_;
};

} // namespace pxw::run
