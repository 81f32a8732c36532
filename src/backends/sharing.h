#pragma once

#include "backends/backend.h"
#include "backends/reuse.h"
#include "core/error.h"

/// Memory and semaphores that Vulkan lends to another API.
namespace pxw::backend {

/// An opaque file descriptor, which an import takes over if it succeeds. On Windows an opaque NT
/// handle, which no import takes over.
class OsHandle {
public:
    using Close = void (*)(intptr_t value, bool is_imported);

    OsHandle(intptr_t value, Close close) : value_(value), close_(close) {}
    ~OsHandle() { close_(value_, is_imported_); }
    OsHandle(const OsHandle&) = delete;
    OsHandle& operator=(const OsHandle&) = delete;

    [[nodiscard]] intptr_t get() const { return value_; }
    void note_imported() { is_imported_ = true; }

private:
    intptr_t value_;
    Close close_;
    bool is_imported_ = false;
};

/// A buffer on the device, and two binary semaphores that order its use.
class SharedMemory {
public:
    enum class Signal : uint8_t { ToVulkan, FromVulkan };

    virtual ~SharedMemory() = default;
    [[nodiscard]] virtual const Buffer& buffer() const = 0;
    /// Of the whole allocation, which is dedicated to the buffer. It has 4096 bytes to spare.
    [[nodiscard]] virtual size_t allocation_bytes() const = 0;
    [[nodiscard]] virtual OsHandle export_memory() const = 0;
    [[nodiscard]] virtual OsHandle export_semaphore(Signal signal) const = 0;

    /// Steps that take the buffer from the other API and hand it back. The next submit of the first
    /// waits for ToVulkan if `waits`, and that of the second signals FromVulkan if `signals`.
    virtual ForeignWork* acquire(bool waits) = 0;
    virtual ForeignWork* release(bool signals) = 0;
};

using Uuid = std::array<uint8_t, 16>;

struct Sharing {
    std::string obstacle; ///< Why it has no memory to share; empty if it has.
    bool has_semaphores = false;
    Uuid device_uuid = {};
    Uuid driver_uuid = {};
};

/// A Vulkan Device is this too. Thread-safe.
class Exporter {
public:
    virtual ~Exporter() = default;
    [[nodiscard]] virtual const Sharing& sharing() const = 0;
    virtual std::unique_ptr<SharedMemory> make_shared_memory(size_t bytes) = 0;
};

/// The other API's view of a SharedMemory.
class ImportedMemory {
public:
    virtual ~ImportedMemory() = default;
    [[nodiscard]] virtual const Buffer& buffer() const = 0;
    /// For FromVulkan, and of ToVulkan. `commands` is as for ForeignWork.
    virtual void wait(void* commands) = 0;
    virtual void signal(void* commands) = 0;
};

/// A Device is this too if its kernels can use Vulkan's memory. Thread-safe.
class Importer {
public:
    virtual ~Importer() = default;
    /// Empty if there is none.
    [[nodiscard]] virtual std::string obstacle_to(const Sharing& sharing) const = 0;
    virtual std::unique_ptr<ImportedMemory> import_memory(const SharedMemory& memory) = 0;
};

/// Both sides of one shared memory.
struct SharedPair {
    std::unique_ptr<SharedMemory> in_vulkan;
    std::unique_ptr<ImportedMemory> imported;

    /// Gives whether the pair is a new one. If the drivers refuse, it sets `obstacle`.
    template <typename Import>
    bool fit(size_t bytes, std::string& obstacle, Exporter& exporter, const Import& import_memory) {
        if (imported && is_worth_keeping(bytes_, bytes)) {
            return false;
        }
        imported.reset();
        in_vulkan.reset();
        bytes_ = bytes;
        try {
            in_vulkan = exporter.make_shared_memory(bytes);
            imported = import_memory(*in_vulkan);
        } catch (const Error& error) {
            in_vulkan.reset();
            if (error.status() == PXW_ERROR_MEMORY) {
                throw;
            }
            obstacle = error.what();
        }
        return true;
    }

private:
    size_t bytes_ = 0;
};

} // namespace pxw::backend
