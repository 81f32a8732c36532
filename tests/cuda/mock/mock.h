#pragma once

#include "backends/cuda/cuda_api.h"

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

/// A stand-in for libcuda.so.1, which refuses calls out of context and handles that are not alive,
/// and does a stream's work only when it is awaited. It is also an NVRTC, whose kernels it runs on
/// the CPU through the host's compiler. A real cubin is taken, and does nothing.
/// Each kernel or copy takes one millisecond.
namespace mock {

struct Driver {
    int version = 13000;
    int capability = 90;
    int start_result = 0;
    int compile_result = 0;
    /// That many calls succeed, and the next gives `failure`. Calls that free are not counted.
    int calls_until_failure = -1;
    int failure = 0;

    std::map<std::string, int> calls;
    std::set<const void*> alive;
    int context_shares = 0;
    std::vector<std::string> misuses;
    std::string last_image;
};

Driver& driver();
/// How many contexts this thread has pushed.
int context_depth();

class CallersStream {
public:
    explicit CallersStream(bool in_primary_context);
    ~CallersStream();
    CallersStream(const CallersStream&) = delete;
    CallersStream& operator=(const CallersStream&) = delete;

    [[nodiscard]] void* handle() const { return handle_; }
    void enqueue(std::function<void()> work);

private:
    pxw::backend::cuda::Stream handle_;
};

struct Kernel {
    size_t parameters = 0;
    void (*run)(const unsigned* grid, const unsigned* group,
                const unsigned long long* arguments) = nullptr;
};

/// With no `run` if the image does not compile.
Kernel load_kernel(const std::string& image);

} // namespace mock
