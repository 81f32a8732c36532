#pragma once

#include "backends/backend.h"

namespace pxw::backend {

/// A kernel that the host's threads run.
class HostKernel : public Kernel {
public:
    explicit HostKernel(const ir::PixelKernel& kernel);

    /// Then even a few pixels may be work for all the threads.
    const bool has_loops;

    /// Computes the rows from `first` up to `last`. Many threads call it at once.
    virtual void run_rows(const Dispatch& dispatch, uint32_t first, uint32_t last) const = 0;
};

/// What the back ends that run on the CPU share: memory, and sharing rows among threads.
/// Its kernels must be HostKernels.
class HostDevice : public Device {
public:
    HostDevice(DeviceInfo info, ThreadPool& pool);

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] const Traits& traits() const override { return traits_; }
    std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) override;
    std::unique_ptr<Commands> make_commands() override;

protected:
    [[nodiscard]] ThreadPool& pool() const { return pool_; }

private:
    DeviceInfo info_;
    Traits traits_;
    ThreadPool& pool_;
};

} // namespace pxw::backend
