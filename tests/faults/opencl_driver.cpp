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

const auto cl_retains = [](auto call, auto object) {
    count_objects(1);
    return call(object);
};

const auto cl_releases = [](auto call, auto object) {
    count_objects(-1);
    return call(object);
};

} // namespace

#define CL_CALL(function, body) STAND_IN(cl##function, decltype(&cl##function), body)

void* stand_in_for_opencl(std::string_view name, void* real) {
    CL_CALL(CreateContext, cl_makes);
    CL_CALL(CreateCommandQueue, cl_makes);
    CL_CALL(CreateBuffer, cl_makes);
    CL_CALL(CreateProgramWithSource, cl_makes);
    CL_CALL(CreateProgramWithBinary, cl_makes);
    CL_CALL(CreateKernel, cl_makes);
    CL_CALL(RetainContext, cl_retains);
    CL_CALL(ReleaseContext, cl_releases);
    CL_CALL(ReleaseCommandQueue, cl_releases);
    CL_CALL(ReleaseMemObject, cl_releases);
    CL_CALL(ReleaseProgram, cl_releases);
    CL_CALL(ReleaseKernel, cl_releases);
    CL_CALL(ReleaseEvent, cl_releases);
    CL_CALL(EnqueueReadBuffer, cl_enqueues);
    CL_CALL(EnqueueWriteBuffer, cl_enqueues);
    CL_CALL(EnqueueCopyBuffer, cl_enqueues);
    CL_CALL(EnqueueReadBufferRect, cl_enqueues);
    CL_CALL(EnqueueWriteBufferRect, cl_enqueues);
    CL_CALL(EnqueueCopyBufferRect, cl_enqueues);
    CL_CALL(EnqueueCopyImageToBuffer, cl_enqueues);
    CL_CALL(EnqueueCopyBufferToImage, cl_enqueues);
    CL_CALL(EnqueueBarrierWithWaitList, cl_enqueues);
    CL_CALL(EnqueueNDRangeKernel, cl_enqueues);
    CL_CALL(EnqueueMarkerWithWaitList, cl_enqueues);
    CL_CALL(EnqueueMapBuffer, cl_gives);
    CL_CALL(BuildProgram, cl_may_fail);
    CL_CALL(SetKernelArg, cl_may_fail);
    CL_CALL(Flush, cl_may_fail);
    CL_CALL(WaitForEvents, cl_may_fail);
    CL_CALL(GetEventProfilingInfo, cl_may_fail);
    return real;
}

} // namespace test::drivers
