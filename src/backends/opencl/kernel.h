#pragma once

#include "backends/compute/compute_kernel.h"
#include "backends/opencl/program.h"

#include <mutex>

namespace pxw::backend::opencl {

/// A place in device memory.
struct Place {
    cl_mem memory = nullptr;
    size_t offset = 0;
};

std::string source_for(const Adapter& adapter, const ir::PixelKernel& kernel);
uint32_t most_planes(const Adapter& adapter);

class OpenclKernel final : public Kernel {
public:
    OpenclKernel(const Gpu& gpu, const ir::PixelKernel& kernel, BinaryCache& cache);

    [[nodiscard]] bool from_cache() const { return program_.from_cache; }
    [[nodiscard]] bool writes(uint32_t plane) const { return planes_.at(plane).written; }
    /// Whether the dispatch leaves none of that plane's old pixels.
    [[nodiscard]] bool fills(const Dispatch& dispatch, uint32_t plane) const;
    [[nodiscard]] compute::Grid grid_for(const Dispatch& dispatch) const;

    /// `arguments` are the block and then the planes.
    void enqueue(cl_command_queue queue, std::span<const Place> arguments,
                 const compute::Grid& grid, cl_event* event) const;

private:
    OpenclKernel(const Gpu& gpu, const ir::PixelKernel& kernel, compute::ComputeKernel scheduled,
                 BinaryCache& cache);
    void set_argument(size_t index, const Place& place) const;

    const Api& api_;
    std::vector<ir::PlaneUse> planes_;
    bool scatters_;
    std::array<uint32_t, 2> group_threads_;
    std::array<uint32_t, 2> group_pixels_;
    Owned<cl_mem> tables_ = {nullptr, nullptr};
    Program program_;
    Owned<cl_kernel> kernel_;
    mutable std::mutex arguments_mutex_; ///< They belong to the kernel until it is enqueued.
};

} // namespace pxw::backend::opencl
