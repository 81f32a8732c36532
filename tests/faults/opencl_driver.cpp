#include "faults/drivers.h"
#include "faults/fault.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <tuple>

namespace test::drivers {
namespace {

cl_int cl_fault() {
    return Fault::strikes(Fault::DeviceMemory) ? CL_MEM_OBJECT_ALLOCATION_FAILURE
           : Fault::strikes(Fault::DeviceLoss) ? CL_OUT_OF_RESOURCES
                                               : CL_SUCCESS;
}

auto last_of(auto... arguments) {
    return std::get<sizeof...(arguments) - 1>(std::tuple(arguments...));
}

const auto cl_may_fail = [](auto call, auto... arguments) {
    const cl_int fault = cl_fault();
    return fault != CL_SUCCESS ? fault : call(arguments...);
};

/// Its last argument takes the status.
const auto cl_gives = [](auto call, auto... arguments) {
    *last_of(arguments...) = cl_fault();
    return *last_of(arguments...) != CL_SUCCESS ? nullptr : call(arguments...);
};

const auto cl_makes = [](auto call, auto... arguments) {
    const auto made = cl_gives(call, arguments...);
    count_objects(made != nullptr ? 1 : 0);
    return made;
};

/// Its last argument may take an event.
const auto cl_enqueues = [](auto call, auto... arguments) {
    const cl_int result = cl_may_fail(call, arguments...);
    count_objects(result == CL_SUCCESS && last_of(arguments...) != nullptr ? 1 : 0);
    return result;
};

const auto cl_releases = [](auto call, auto object) {
    count_objects(-1);
    return call(object);
};

} // namespace

#define CL(function, body) STAND_IN(cl##function, decltype(&cl##function), body)

void* stand_in_for_opencl(std::string_view name, void* real) {
    CL(CreateContext, cl_makes);
    CL(CreateCommandQueue, cl_makes);
    CL(CreateBuffer, cl_makes);
    CL(CreateProgramWithSource, cl_makes);
    CL(CreateProgramWithBinary, cl_makes);
    CL(CreateKernel, cl_makes);
    CL(ReleaseContext, cl_releases);
    CL(ReleaseCommandQueue, cl_releases);
    CL(ReleaseMemObject, cl_releases);
    CL(ReleaseProgram, cl_releases);
    CL(ReleaseKernel, cl_releases);
    CL(ReleaseEvent, cl_releases);
    CL(EnqueueReadBuffer, cl_enqueues);
    CL(EnqueueWriteBuffer, cl_enqueues);
    CL(EnqueueCopyBuffer, cl_enqueues);
    CL(EnqueueNDRangeKernel, cl_enqueues);
    CL(EnqueueMarkerWithWaitList, cl_enqueues);
    CL(EnqueueMapBuffer, cl_gives);
    CL(BuildProgram, cl_may_fail);
    CL(SetKernelArg, cl_may_fail);
    CL(Flush, cl_may_fail);
    CL(WaitForEvents, cl_may_fail);
    CL(GetEventProfilingInfo, cl_may_fail);
    return real;
}

} // namespace test::drivers
