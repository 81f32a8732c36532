#pragma once

#include "core/binary_cache.h"
#include "core/log.h"
#include "ir/pixel_kernel.h"

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>

struct pxw_adopted_device;
struct pxw_native_device;

namespace pxw {
class ThreadPool;
}

/// The whole interface between the engine and a device. Arguments are checked above it.
/// Failures are thrown as Error. A device outlives all that it makes.
namespace pxw::backend {

/// Offsets of planes and blocks in a buffer are multiples of this.
constexpr size_t offset_alignment = 256;
/// Rows in a buffer hold a multiple of this many pixels, and of `row_alignment` bytes. A kernel may
/// read and write that padding, unless the device has `runs_on_host`.
constexpr uint32_t row_pixel_multiple = 4;
constexpr size_t row_alignment = 16;

struct DeviceInfo {
    std::string name;
    std::string driver;
    pxw_device_kind kind = PXW_DEVICE_CPU;
    std::string limits = {}; ///< Those that users can meet, in words.
};

/// How a kernel must reach a Host buffer, to be as fast there as a copy across the bus.
enum class HostAccess : uint8_t {
    Any,
    AlongRows, ///< Neighbouring threads together cover long pieces of rows.
    Dense      ///< And they move neighbouring Quads, since each access crosses by itself.
};

/// What the planner and the runner need to know.
struct Traits {
    /// Kernels take any host address, at any alignment and row stride, and touch only pixels.
    bool runs_on_host = false;
    /// Host buffers are as fast for kernels as device buffers.
    bool unified_memory = false;
    HostAccess host_access = HostAccess::Any;
    /// Only the thread that opened it may compile, allocate and run. Any thread may destroy.
    bool is_bound_to_thread = false;
    bool writes_row_pairs = true; ///< See ir::PlaneUse.
    uint32_t max_planes = 64;     ///< In one kernel.
    /// A kernel with more is slow, so only one filter's own need leads to that.
    uint32_t max_fused_planes = UINT32_MAX;
    size_t max_plane_bytes = SIZE_MAX;
    size_t cache_bytes = 0; ///< The last-level cache, if known.
    /// How many simple operations take as long as moving one byte to or from memory.
    float operations_per_byte = 8;
    ir::GroupLimits groups = {};
    bool runs_layers = false; ///< See ir::PixelKernel.
    bool takes_streams = false;
};

enum class Placement : uint8_t { Device, Host };

class Buffer {
public:
    virtual ~Buffer() = default;
    /// Cached and coherent for Placement::Host. May be null for Placement::Device.
    [[nodiscard]] virtual std::byte* host_address() const = 0;
    /// As in pxw_native_plane.
    [[nodiscard]] virtual uint64_t native_handle() const { return 0; }
};

class Kernel {
public:
    virtual ~Kernel() = default;
};

/// A place in a buffer or, on a device with `runs_on_host`, anywhere in memory.
struct Address {
    const Buffer* buffer = nullptr;
    size_t offset = 0;
    std::byte* host = nullptr; ///< The same place, whenever the host can reach it.
    size_t bytes = 0;

    bool operator==(const Address&) const = default;
};

struct Copy {
    Address from;
    Address to;

    bool operator==(const Copy&) const = default;
};

/// Runs a kernel over width x height pixels. Each plane's address is that of its top row; its size
/// and stride are in the block (ir::geometry).
struct Dispatch {
    const Kernel* kernel = nullptr;
    std::vector<Address> planes;
    Address block;
    uint32_t width = 0;
    uint32_t height = 0;
    /// For a layered kernel. The size is then the largest, and addresses cover all the pictures.
    uint32_t layers = 1;
    /// For a device with `runs_on_host`: it shares its threads and its time with the step before,
    /// which is a Dispatch that it does not depend on.
    bool is_with_last = false;
    /// A bit for each plane that it reads, and whose pixels nothing needs afterwards.
    uint64_t last_reads = 0;

    bool operator==(const Dispatch&) const = default;
};

class ForeignWork {
public:
    virtual ~ForeignWork() = default;
    /// `commands` is as in pxw_native_call. It may throw.
    virtual void add_to(void* commands) = 0;
};

/// Work that is asked for anew in each submit(), and may touch any buffer on the device. Only a
/// device that has describe_handles() is given it.
struct Foreign {
    ForeignWork* work = nullptr;

    bool operator==(const Foreign&) const = default;
};

using Step = std::variant<Copy, Dispatch, Foreign>;

/// The work of one frame in flight. One thread uses it at a time, and never waits for another's.
class Commands {
public:
    virtual ~Commands() = default;
    /// Each step sees all that earlier ones wrote. The steps, and what they name, are borrowed
    /// until the last wait() before the next record().
    virtual void record(std::span<const Step> steps) = 0;
    /// Starts what was recorded, which can be done again and again, with no allocation.
    virtual void submit() = 0;
    /// Returns once the host can see the results, with each step's time by the device's clock.
    virtual void wait(std::span<double> step_ms) = 0;
    /// For those on a caller's stream: returns once all that is on it so far has run.
    virtual void await_stream() {}

    /// Set before record(). These first steps may be given no time, which spares their stamps.
    size_t untimed_steps = 0;
};

using pxw::BinaryCache;

struct Compiled {
    std::unique_ptr<Kernel> kernel;
    bool from_cache = false;
};

/// Thread-safe, unless it is bound to a thread. A lost device throws PXW_ERROR_DEVICE.
class Device {
public:
    virtual ~Device() = default;
    [[nodiscard]] virtual const DeviceInfo& info() const = 0;
    [[nodiscard]] virtual const Traits& traits() const = 0;
    /// What compile() would give its compiler.
    [[nodiscard]] virtual std::string source(const ir::PixelKernel& kernel) const = 0;
    /// What users should know of how it runs the kernel; as a rule nothing.
    [[nodiscard]] virtual std::string remark(const ir::PixelKernel& /*kernel*/) const { return {}; }
    /// For one that is bound to a thread: throws unless it can work here and now.
    virtual void check_thread() const {}
    virtual Compiled compile(const ir::PixelKernel& kernel, BinaryCache& cache) = 0;
    virtual std::unique_ptr<Buffer> allocate(size_t bytes, Placement placement) = 0;
    virtual std::unique_ptr<Commands> make_commands() = 0;
    /// In order with the rest of the caller's stream. Null if the device has no such thing.
    virtual std::unique_ptr<Commands> make_commands_on(void* /*stream*/) { return nullptr; }
    /// For native nodes that do their own work on it.
    virtual void describe_handles(pxw_native_device& /*handles*/) const {}
    /// Calls `body` in the state that the driver's own functions need.
    virtual void while_current(const std::function<void()>& body) const { body(); }
};

struct OpenOptions {
    uint32_t index = 0; ///< Into what list() gave.
    bool validate = false;
    const Log* log = nullptr;   ///< Outlives the device.
    ThreadPool* pool = nullptr; ///< Outlives the device.
};

/// A back end whose driver is loaded.
class Driver {
public:
    virtual ~Driver() = default;
    /// Best first, and never empty.
    [[nodiscard]] virtual std::vector<DeviceInfo> list() const = 0;
    /// The device may outlive the driver object.
    virtual std::unique_ptr<Device> open(const OpenOptions& options) = 0;
};

/// Each throws PXW_ERROR_NO_DEVICE, with the cause and the cure, if it has nothing to offer.
std::unique_ptr<Driver> load_vulkan();
std::unique_ptr<Driver> load_cuda();
std::unique_ptr<Driver> load_opencl();
std::unique_ptr<Driver> load_gles();
std::unique_ptr<Driver> load_gles30();
/// These have one device: the context that is current on this thread.
std::unique_ptr<Driver> load_current_gles();
std::unique_ptr<Driver> load_current_gles30();
/// These have one device: the caller's.
std::unique_ptr<Driver> load_adopted_vulkan(const pxw_adopted_device& adopted);
std::unique_ptr<Driver> load_adopted_opencl(const pxw_adopted_device& adopted);
std::unique_ptr<Driver> load_cpu();
std::unique_ptr<Driver> load_reference();

} // namespace pxw::backend
