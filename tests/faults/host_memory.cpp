#include "faults/host_memory.h"

#include "faults/call_stack.h"
#include "faults/fault.h"

#include <dlfcn.h>
#include <malloc.h>
#include <pthread.h>

#include <algorithm>
#include <mutex>
#include <optional>
#include <set>

namespace test::host_memory {
namespace {

struct Census {
    bool wants_all = false;
    std::set<uint64_t> sites = {};
    std::vector<int64_t> chances = {};
};

std::atomic<int64_t> blocks = 0;
std::atomic<int64_t> pixwelds_blocks = 0;
std::mutex mutex;
Census* census = nullptr;
std::optional<CallStack> first_struck;

bool must_fail(const void* caller) {
    if (!Fault::is_armed(Fault::HostMemory) || !CallStack::is_in_pixweld_or_runtime(caller)) {
        return false;
    }
    const Fault::Pause pause;
    const std::lock_guard lock(mutex);
    if (!Fault::is_due() && census == nullptr) {
        return false;
    }
    const CallStack stack;
    if (!stack.is_pixwelds_own()) {
        return false;
    }
    if (census != nullptr) {
        if (census->sites.insert(stack.site()).second || census->wants_all) {
            census->chances.push_back(Fault::chances() - 1);
        }
        return false;
    }
    if (!Fault::has_struck()) {
        first_struck = stack;
    }
    Fault::note_struck();
    return true;
}

/// A byte past what was asked for says whether pixweld asked.
uint8_t& mark_of(void* memory) {
    return static_cast<uint8_t*>(memory)[malloc_usable_size(memory) - 1];
}

void* allocate(size_t bytes, std::align_val_t alignment, const void* caller) {
    void* memory = nullptr;
    if (must_fail(caller) ||
        posix_memalign(&memory, std::max(static_cast<size_t>(alignment), sizeof memory),
                       bytes + 1) != 0) {
        throw std::bad_alloc();
    }
    ++blocks;
    pixwelds_blocks += mark_of(memory) = CallStack::is_in_pixweld(caller) ? 1 : 0;
    return memory;
}

void release(void* memory) {
    if (memory != nullptr) {
        --blocks;
        pixwelds_blocks -= mark_of(memory);
        std::free(memory);
    }
}

} // namespace

int64_t blocks_alive() { return blocks; }
int64_t pixwelds_blocks_alive() { return pixwelds_blocks; }

std::vector<int64_t> find_chances(const std::function<void()>& body, bool wants_all) {
    Census taken = {wants_all};
    const auto use = [](Census* chosen) {
        const std::lock_guard lock(mutex);
        census = chosen;
    };
    use(&taken);
    Fault::arm({Fault::HostMemory});
    body();
    Fault::mend();
    use(nullptr);
    return taken.chances;
}

std::string place_of_fault() { return first_struck ? first_struck->text() : ""; }

} // namespace test::host_memory

// The runtime's other forms, for arrays and without exceptions, call these.
void* operator new(size_t bytes) {
    return test::host_memory::allocate(bytes, std::align_val_t{alignof(std::max_align_t)},
                                       __builtin_return_address(0));
}
void* operator new(size_t bytes, std::align_val_t alignment) {
    return test::host_memory::allocate(bytes, alignment, __builtin_return_address(0));
}
void operator delete(void* memory) noexcept { test::host_memory::release(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    test::host_memory::release(memory);
}

/// A thread's stack is memory too.
extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*start)(void*),
                                                             void* argument) noexcept {
    static const auto real =
        reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
    return test::host_memory::must_fail(__builtin_return_address(0))
               ? EAGAIN
               : real(thread, attributes, start, argument);
}
