#include "backends/host/host_device.h"

#include "backends/host/host_commands.h"

#include <algorithm>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace pxw::backend {
namespace {

constexpr size_t huge_page_bytes = size_t{2} << 20U;

size_t last_level_cache_bytes() {
#ifdef _SC_LEVEL3_CACHE_SIZE
    return static_cast<size_t>(std::max(0L, sysconf(_SC_LEVEL3_CACHE_SIZE)));
#else
    return 0;
#endif
}

class HostBuffer final : public Buffer {
public:
    explicit HostBuffer(size_t bytes)
        : alignment_(
              std::align_val_t{bytes >= huge_page_bytes ? huge_page_bytes : offset_alignment}),
          memory_(static_cast<std::byte*>(::operator new(bytes, alignment_))) {
#ifdef __linux__
        if (bytes >= huge_page_bytes) {
            madvise(memory_, bytes, MADV_HUGEPAGE);
        }
#endif
    }
    ~HostBuffer() override { ::operator delete(memory_, alignment_); }
    HostBuffer(const HostBuffer&) = delete;
    HostBuffer& operator=(const HostBuffer&) = delete;

    [[nodiscard]] std::byte* host_address() const override { return memory_; }

private:
    std::align_val_t alignment_;
    std::byte* memory_;
};

} // namespace

HostKernel::HostKernel(const ir::PixelKernel& kernel)
    : has_loops(std::ranges::count(kernel.body.code, ir::Op::Loop, &ir::Inst::op) > 0) {}

HostDevice::HostDevice(DeviceInfo info, ThreadPool& pool)
    : info_(std::move(info)), traits_{.runs_on_host = true,
                                      .unified_memory = true,
                                      .cache_bytes = last_level_cache_bytes()},
      pool_(pool) {}

std::unique_ptr<Buffer> HostDevice::allocate(size_t bytes, Placement /*placement*/) {
    return std::make_unique<HostBuffer>(bytes);
}

std::unique_ptr<Commands> HostDevice::make_commands() {
    return std::make_unique<HostCommands>(pool_);
}

} // namespace pxw::backend
