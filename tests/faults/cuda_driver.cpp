#include "backends/cuda/cuda_api.h"
#include "faults/drivers.h"
#include "faults/fault.h"

#include <algorithm>

namespace pxw::backend::cuda {
namespace {

using test::Fault;
using test::drivers::wrap;

const auto cu_may_fail = [](auto call, auto... arguments) {
    constexpr Result launch_failed = 719;
    const Fault::Kind kind =
        Fault::is_armed(Fault::DeviceLoss) ? Fault::DeviceLoss : Fault::DeviceMemory;
    if (Fault::strikes(kind)) {
        return kind == Fault::DeviceLoss ? launch_failed : out_of_memory;
    }
    const Fault::Pause mock_is_no_part_of_pixweld;
    return call(arguments...);
};

void* cu_stand_in(std::string_view name, void* real) {
#define CU(function, suffix, parameters)                                                           \
    STAND_IN(function##suffix, Result(*) parameters, cu_may_fail) // NOLINT
    PXW_CUDA_FUNCTIONS(CU)
    return real;
}

} // namespace
} // namespace pxw::backend::cuda

/// The mock driver counts the objects itself.
void* test::drivers::stand_in_for_cuda(std::string_view name, void* real) {
    const auto is_in_name = [&](const char* part) { return name.find(part) != name.npos; };
    const bool may_fail = std::ranges::any_of(
        std::array{"Alloc", "Create", "Load", "Launch", "Memcpy", "Record", "Graph", "Retain"},
        is_in_name);
    return may_fail && !is_in_name("Destroy") ? pxw::backend::cuda::cu_stand_in(name, real) : real;
}
