#pragma once

#include "backends/backend.h"
#include "backends/compute/compute_kernel.h"
#include "backends/cuda/context.h"

namespace pxw::backend::cuda {

/// A module and its one kernel.
class Code {
public:
    /// The image is a cubin or PTX.
    Code(Context context, const std::string& image);

    [[nodiscard]] Function function() const { return function_; }

private:
    Owned<Module, &Api::cuModuleUnload> module_;
    Function function_ = nullptr;
};

constexpr uint32_t most_planes = Traits().max_planes;

/// One run of a kernel, with all its arguments.
struct Launch {
    /// Shared, since a graph names its kernels until it is changed.
    std::shared_ptr<const Code> code;
    compute::Grid grid = {1, 1, 1};
    std::array<uint32_t, 2> group = {1, 1};
    /// Room for the block, the planes and the tables.
    std::array<DevicePointer, most_planes + 2> arguments = {};

    bool operator==(const Launch&) const = default;
};

/// A launch as the driver takes it. It points into the launch.
class Described {
public:
    explicit Described(const Launch& launch);
    Described(const Described&) = delete;
    Described& operator=(const Described&) = delete;

    [[nodiscard]] const KernelNode* node() const { return &node_; }
    /// The context must be current.
    void start(Stream stream) const;

private:
    std::array<void*, std::tuple_size_v<decltype(Launch::arguments)>> addresses_ = {};
    KernelNode node_;
};

class CudaKernel final : public Kernel {
public:
    CudaKernel(std::shared_ptr<const Code> code, const compute::ComputeKernel& kernel,
               std::unique_ptr<Buffer> tables);

    [[nodiscard]] Launch launch(const Dispatch& dispatch) const;

private:
    std::shared_ptr<const Code> code_;
    std::array<uint32_t, 2> group_threads_;
    std::array<uint32_t, 2> group_pixels_;
    std::unique_ptr<Buffer> tables_; ///< May be null.
};

/// Makes small copies, such as each frame's block of values, with a kernel. The copy engine would
/// take microseconds to hand over to the next kernel, and they would count as that kernel's time.
class SmallCopier {
public:
    static constexpr size_t most_bytes = size_t{128} << 10U;
    static const char* const ptx;

    explicit SmallCopier(Context context) : code_(std::make_shared<const Code>(context, ptx)) {}

    [[nodiscard]] Launch launch(const Copy& copy) const;

private:
    std::shared_ptr<const Code> code_;
};

} // namespace pxw::backend::cuda
