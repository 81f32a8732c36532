#include "backends/opencl/kernel.h"

#include "backends/compute/pixel_schedule.h"
#include "backends/compute/printer.h"
#include "backends/opencl/opencl_dialect.h"
#include "core/round_up.h"

#include <algorithm>

namespace pxw::backend::opencl {
namespace {

constexpr size_t quad_bytes = 16;
static_assert(offset_alignment % quad_bytes == 0);

/// OpenCL has no query for these. They are NVIDIA's, which are the least known.
constexpr compute::Grid most_groups = {INT32_MAX, 65535, 65535};

compute::ComputeKernel schedule_for(const Adapter& adapter, const ir::PixelKernel& kernel) {
    compute::PixelShape shape = {.for_nvidia = adapter.is_nvidia};
    const auto limit = [](uint32_t& threads, size_t along, size_t in_all) {
        threads = static_cast<uint32_t>(std::min<size_t>({threads, along, in_all}));
    };
    limit(shape.threads_across, adapter.most_threads_along[0], adapter.most_threads);
    limit(shape.threads_down, adapter.most_threads_along[1],
          adapter.most_threads / shape.threads_across);
    return compute::schedule(kernel, shape);
}

std::string print_for(const Adapter& adapter, const compute::ComputeKernel& kernel) {
    return compute::print(kernel, adapter.is_nvidia ? opencl_c_for_nvidia : opencl_c);
}

} // namespace

std::string source_for(const Adapter& adapter, const ir::PixelKernel& kernel) {
    return print_for(adapter, schedule_for(adapter, kernel));
}

uint32_t most_planes(const Adapter& adapter) {
    // A pointer and a start, padded. The block and the tables are passed likewise.
    constexpr size_t bytes_for_buffer = 16;
    return static_cast<uint32_t>(
        std::min<size_t>(Traits().max_planes, adapter.parameter_bytes / bytes_for_buffer - 2));
}

OpenclKernel::OpenclKernel(const Gpu& gpu, const ir::PixelKernel& kernel, BinaryCache& cache)
    : OpenclKernel(gpu, kernel, schedule_for(gpu.adapter(), kernel), cache) {}

OpenclKernel::OpenclKernel(const Gpu& gpu, const ir::PixelKernel& kernel,
                           compute::ComputeKernel scheduled, BinaryCache& cache)
    : api_(gpu.api()), planes_(kernel.planes),
      scatters_(kernel.group.threads[0] != 0 ||
                std::ranges::any_of(kernel.body.code, ir::scatters, &ir::Inst::op)),
      group_threads_(scheduled.group_threads), group_pixels_(scheduled.group_pixels),
      program_(build_program(gpu, print_for(gpu.adapter(), scheduled), cache)),
      kernel_(make("clCreateKernel", api_.clCreateKernel, api_.clReleaseKernel,
                   program_.handle.get(), "run")) {
    if (!scheduled.tables.empty()) {
        tables_ = gpu.make_memory(sizeof(uint32_t) * scheduled.tables.size(),
                                  CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, scheduled.tables.data());
        set_argument(1 + planes_.size(), {tables_.get()});
    }
}

bool OpenclKernel::fills(const Dispatch& dispatch, uint32_t plane) const {
    const size_t row_pixels = round_up<size_t>(dispatch.width, row_pixel_multiple);
    const size_t least_stride = round_up(row_pixels * planes_.at(plane).pixel_bytes, row_alignment);
    return writes(plane) && !scatters_ &&
           dispatch.planes[plane].bytes ==
               least_stride * dispatch.height * (planes_[plane].in_row_pairs ? 2 : 1);
}

compute::Grid OpenclKernel::grid_for(const Dispatch& dispatch) const {
    return compute::grid_for(group_pixels_, dispatch.width, dispatch.height, most_groups,
                             dispatch.layers);
}

void OpenclKernel::enqueue(cl_command_queue queue, std::span<const Place> arguments,
                           const compute::Grid& grid, cl_event* event) const {
    const std::array<size_t, 3> group = {group_threads_[0], group_threads_[1], 1};
    const std::array<size_t, 3> threads = {grid[0] * group[0], grid[1] * group[1], grid[2]};
    const std::lock_guard lock(arguments_mutex_);
    for (size_t i = 0; i < arguments.size(); ++i) {
        set_argument(i, arguments[i]);
    }
    check(api_.clEnqueueNDRangeKernel(queue, kernel_.get(), 3, nullptr, threads.data(),
                                      group.data(), 0, nullptr, event),
          "clEnqueueNDRangeKernel");
}

void OpenclKernel::set_argument(size_t index, const Place& place) const {
    const auto first = static_cast<cl_uint>(2 * index);
    const auto start = static_cast<cl_uint>(place.offset / quad_bytes);
    check(api_.clSetKernelArg(kernel_.get(), first, sizeof(cl_mem), &place.memory),
          "clSetKernelArg");
    check(api_.clSetKernelArg(kernel_.get(), first + 1, sizeof start, &start), "clSetKernelArg");
}

} // namespace pxw::backend::opencl
