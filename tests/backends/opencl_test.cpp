// The installed OpenCL driver, with some of its functions replaced.

#include "backends/harness.h"
#include "backends/opencl/opencl.h"
#include "core/error.h"

#include <gmock/gmock.h>

#include <cstring>

namespace pxw::test {
namespace {

using testing::HasSubstr;

const backend::opencl::Api& installed() {
    static const backend::opencl::Api api = backend::opencl::load_api();
    return api;
}

template <typename Body> Error error_of(const Body& body) {
    try {
        body();
    } catch (const Error& error) {
        return error;
    }
    return {PXW_OK, "no failure"};
}

class Opencl : public testing::Test {
protected:
    [[nodiscard]] std::unique_ptr<backend::Device> open() const {
        return backend::opencl::make_driver(api)->open({});
    }

    static void expect_to_work(backend::Device& device) {
        const Image input = Image::noise(9, 5, 4, 1);
        EXPECT_EQ(Program(device, adding_kernel()).run(input, {7}).word(8, 4),
                  input.word(8, 4) + 7);
    }

    backend::opencl::Api api = installed();
};

TEST_F(Opencl, AGpuComesBeforeAProcessor) {
    // The real device comes twice: first as a processor, and then, by a second handle, as a GPU.
    static cl_device_id processor = nullptr;
    static auto* const gpu = reinterpret_cast<cl_device_id>(&processor);
    api.clGetDeviceIDs = [](cl_platform_id platform, cl_device_type type, cl_uint /*room*/,
                            cl_device_id* devices, cl_uint* count) {
        const cl_int result = installed().clGetDeviceIDs(platform, type, 1, &processor, nullptr);
        if (devices == nullptr) {
            *count = 2;
        } else {
            devices[0] = processor;
            devices[1] = gpu;
        }
        return result;
    };
    api.clGetDeviceInfo = [](cl_device_id device, cl_device_info name, size_t room, void* value,
                             size_t* size) {
        if (name != CL_DEVICE_TYPE) {
            return installed().clGetDeviceInfo(processor, name, room, value, size);
        }
        const cl_device_type type = device == gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
        std::memcpy(value, &type, sizeof type);
        return CL_SUCCESS;
    };
    const std::vector<backend::DeviceInfo> devices = backend::opencl::make_driver(api)->list();
    EXPECT_EQ(devices.front().kind, PXW_DEVICE_GPU);
    EXPECT_EQ(devices.back().kind, PXW_DEVICE_SOFTWARE_GPU);
}

TEST_F(Opencl, WithNoPlatformItSaysTheCure) {
    api.clGetPlatformIDs = [](cl_uint, cl_platform_id*, cl_uint*) { return CL_INVALID_VALUE; };
    const Error error = error_of([&] { return open(); });
    EXPECT_EQ(error.status(), PXW_ERROR_NO_DEVICE);
    EXPECT_THAT(error.what(), testing::ContainsRegex("has no device; .*install"));
}

TEST_F(Opencl, AFailedBuildGivesTheCompilersLog) {
    api.clCreateProgramWithSource = [](cl_context context, cl_uint, const char**, const size_t*,
                                       cl_int* result) {
        const char* broken = "kernel void run() { never_declared = 1; }";
        return installed().clCreateProgramWithSource(context, 1, &broken, nullptr, result);
    };
    const auto device = open();
    EXPECT_THAT(error_of([&] { Program(*device, adding_kernel()); }).what(),
                HasSubstr("never_declared"));
}

TEST_F(Opencl, ABinaryThatTheDriverRefusesIsRebuilt) {
    api.clCreateProgramWithBinary = [](cl_context, cl_uint, const cl_device_id*, const size_t*,
                                       const unsigned char**, cl_int*, cl_int* result) {
        *result = CL_INVALID_BINARY;
        return cl_program();
    };
    const auto device = open();
    MemoryCache cache;
    const Program first(*device, adding_kernel(), cache);
    ASSERT_EQ(cache.entries.size(), 1);
    EXPECT_FALSE(Program(*device, adding_kernel(), cache).from_cache());
}

TEST_F(Opencl, LackOfMemoryIsAnErrorThatPasses) {
    constexpr size_t too_much = 1U << 20U;
    api.clCreateBuffer = [](cl_context context, cl_mem_flags flags, size_t bytes, void* contents,
                            cl_int* result) {
        *result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return bytes == too_much
                   ? nullptr
                   : installed().clCreateBuffer(context, flags, bytes, contents, result);
    };
    const auto device = open();
    for (const size_t bytes : {too_much, SIZE_MAX}) {
        EXPECT_EQ(
            error_of([&] { return device->allocate(bytes, backend::Placement::Device); }).status(),
            PXW_ERROR_MEMORY);
    }
    expect_to_work(*device);
}

TEST_F(Opencl, ALostDeviceIsAnErrorAndANewOneWorks) {
    api.clWaitForEvents = [](cl_uint, const cl_event*) {
        return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    };
    EXPECT_EQ(error_of([&] { expect_to_work(*open()); }).status(), PXW_ERROR_DEVICE);
    api = installed();
    expect_to_work(*open());
}

} // namespace
} // namespace pxw::test
