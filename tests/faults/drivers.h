#pragma once

#include <cstdint>
#include <string_view>

/// This program has a dlsym of its own, through which pixweld gets stand-ins for drivers'
/// functions. They obey Fault::DeviceMemory and Fault::DeviceLoss, and else call the real ones.
namespace test::drivers {

/// The objects that pixweld has made through them, less those that it has destroyed.
int64_t objects_alive();
void count_objects(int64_t change);

/// Each gives what to call in place of `real`, which may be just that.
void* stand_in_for_vulkan(std::string_view name, void* real);
void* stand_in_for_opencl(std::string_view name, void* real);
void* stand_in_for_gl(std::string_view name, void* real);
void* stand_in_for_cuda(std::string_view name, void* real);

/// Makes a function of the signature of `real` that calls `body(real, arguments...)`. Each use
/// needs a `Body` of a type of its own.
template <typename Body, typename Result, typename... Arguments>
void* wrap(Result (*real)(Arguments...), Body /*body*/) {
    static Result (*kept)(Arguments...) = nullptr;
    kept = real;
    Result (*const made)(Arguments...) = [](Arguments... arguments) -> Result {
        return Body()(kept, arguments...);
    };
    return reinterpret_cast<void*>(made);
}

/// In a stand_in_for_ function: has `body` serve the calls of `function`.
#define STAND_IN(function, type, body)                                                             \
    if (name == #function) {                                                                       \
        return wrap(reinterpret_cast<type>(real),                                                  \
                    [](auto call, auto... arguments) { return body(call, arguments...); });        \
    }

} // namespace test::drivers
