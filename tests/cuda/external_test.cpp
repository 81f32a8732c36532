// Frames in the caller's own CUDA memory, which on the mock is ordinary memory.

#include "cuda/on_mock.h"

#include <pixweld/external.h>

#include <numeric>

using namespace test;

namespace {

using CudaPointers = OnMock;

/// 5x3 NV12 in rows of 7 bytes: three of luma, and two of chroma.
struct Surface {
    explicit Surface(void* stream = nullptr) {
        external.kind = PXW_EXTERNAL_CUDA_POINTERS;
        external.cuda_stream = stream;
        frame.memory = PXW_MEMORY_EXTERNAL;
        frame.external = &external;
        frame.planes[0] = {bytes.data(), 7, 0};
        frame.planes[1] = {bytes.data() + 21, 7, 0};
    }
    void count_up() { std::iota(bytes.begin(), bytes.end(), 1); }

    std::array<uint8_t, 35> bytes = {};
    pxw_external external = PXW_INIT(pxw_external);
    pixweld::Frame frame{5, 3, PXW_NV12};
};

constexpr std::array<uint8_t, 35> counted_pixels = {1,  2,  3,  4,  5,  0,  0, //
                                                    8,  9,  10, 11, 12, 0,  0, //
                                                    15, 16, 17, 18, 19, 0,  0, //
                                                    22, 23, 24, 25, 26, 27, 0, //
                                                    29, 30, 31, 32, 33, 34, 0};

TEST_F(CudaPointers, PixelsAloneAreCopiedToAndFromEveryKindOfFrame) {
    const pixweld::Context cuda = open();
    Surface from;
    from.count_up();
    Surface ordinary;
    ordinary.frame.memory = PXW_MEMORY_HOST;
    const Surface external;
    const pixweld::Frame shape(5, 3, PXW_NV12);
    const pixweld::OwnedFrame on_device = cuda.allocate(shape, PXW_MEMORY_DEVICE);
    const pixweld::OwnedFrame on_host = cuda.allocate(shape);
    for (const pxw_frame& between :
         std::array<pxw_frame, 4>{on_device, on_host, ordinary.frame, external.frame}) {
        Surface to;
        cuda.copy(from.frame, between);
        cuda.copy(between, to.frame);
        EXPECT_EQ(to.bytes, counted_pixels);
    }
    EXPECT_EQ(ordinary.bytes, counted_pixels);
    EXPECT_EQ(cuda.copy(from.frame, on_device), 2) << "one copy for each plane";
}

TEST_F(CudaPointers, TheCopyFollowsTheWorkOnTheirStream) {
    const pixweld::Context cuda = open();
    mock::CallersStream stream(true);
    Surface from(stream.handle());
    Surface to;
    stream.enqueue([&] { from.count_up(); });
    cuda.copy(from.frame, to.frame);
    EXPECT_EQ(to.bytes, counted_pixels);
    const mock::CallersStream foreign(false);
    EXPECT_FAILS(cuda.copy(Surface(foreign.handle()).frame, to.frame), PXW_ERROR_ARGUMENT,
                 "primary context");
}

TEST_F(CudaPointers, WhatCannotBeCopiedIsRefused) {
    const pixweld::Context cuda = open();
    const auto copy_spoilt = [&](const auto& spoil) {
        Surface from;
        spoil(from);
        cuda.copy(from.frame, Surface().frame);
    };
    EXPECT_FAILS(copy_spoilt([](auto& s) { s.frame.external = nullptr; }), PXW_ERROR_ARGUMENT,
                 "'external' is null");
    EXPECT_FAILS(copy_spoilt([](auto& s) { s.external.struct_size = 0; }), PXW_ERROR_ARGUMENT,
                 "struct_size");
    EXPECT_FAILS(copy_spoilt([](auto& s) { s.external.kind = 99; }), PXW_ERROR_UNSUPPORTED,
                 "kind 99");
    EXPECT_FAILS(copy_spoilt([](auto& s) { s.frame.planes[1].data = nullptr; }), PXW_ERROR_FRAME,
                 "plane 1 has no data");
    EXPECT_FAILS(copy_spoilt([](auto& s) { s.frame.planes[0].row_stride = -7; }), PXW_ERROR_FRAME,
                 "downwards");
    EXPECT_FAILS(copy_spoilt([](auto& s) {
                     s.frame.planes[0] = {s.bytes.data(), 10, 2};
                 }),
                 PXW_ERROR_FRAME, "between pixels");
    EXPECT_FAILS(copy_spoilt([](auto& s) { s.frame.width = 4; }), PXW_ERROR_FRAME, "cannot copy");
    const Surface surface;
    EXPECT_FAILS((void)cuda.allocate(surface.frame, PXW_MEMORY_EXTERNAL), PXW_ERROR_UNSUPPORTED,
                 "the caller's to allocate");
}

TEST_F(CudaPointers, AfterAFailedCallNoCopyIsLeftRunning) {
    const pixweld::Context cuda = open();
    const pixweld::OwnedFrame to = cuda.allocate(pixweld::Frame(5, 3, PXW_NV12));
    auto& first = *static_cast<uint8_t*>(to.planes[0].data);
    driver.failure = pxw::backend::cuda::out_of_memory;
    int calls = 0;
    for (bool has_failed = true; has_failed; ++calls) {
        const mock::CallersStream stream(true);
        Surface from(stream.handle());
        driver.calls_until_failure = calls;
        const pxw_status status = pxw_frame_copy(cuda.get(), &from.frame, &to, nullptr);
        has_failed = std::exchange(driver.calls_until_failure, -1) < 0;
        EXPECT_EQ(status, has_failed ? PXW_ERROR_MEMORY : PXW_OK);
        first = 99;
        Surface read(stream.handle());
        cuda.copy(to, read.frame);
        EXPECT_EQ(read.bytes[0], 99);
    }
    EXPECT_GT(calls, 6);
}

/// Rows of eight RGBA8 pixels, which kernels can use where they lie.
struct Tensor {
    Tensor(uint32_t pictures, void* stream, uint32_t flags) {
        external.kind = PXW_EXTERNAL_CUDA_POINTERS;
        external.cuda_stream = stream;
        external.flags = flags;
        for (uint32_t i = 0; i < pictures; ++i) {
            pixweld::Frame& frame = frames.emplace_back(8, 2, PXW_RGBA8, &bytes.at(size_t{64} * i));
            frame.memory = PXW_MEMORY_EXTERNAL;
            frame.external = &external;
        }
    }

    alignas(16) std::array<uint8_t, 192> bytes = {};
    pxw_external external = PXW_INIT(pxw_external);
    std::vector<pixweld::Frame> frames;
};

TEST_F(CudaPointers, InStreamOrderARunDoesNotWait) {
    const pixweld::Context cuda = open();
    for (const uint32_t pictures : {1, 3}) {
        const mock::CallersStream stream(true);
        Tensor from(pictures, stream.handle(), PXW_EXTERNAL_IN_STREAM_ORDER);
        Tensor to(pictures, stream.handle(), PXW_EXTERNAL_IN_STREAM_ORDER);
        std::iota(from.bytes.begin(), from.bytes.end(), 0);
        {
            pixweld::Graph graph(cuda, "color_invert", PXW_GRAPH_NO_SPARE_KERNELS);
            const pixweld::Ticket ticket = graph.run_batch(pictures, from.frames, to.frames);
            EXPECT_EQ(ticket.timings().pass_count, 1);
            graph.run_batch(pictures, from.frames, to.frames);
            EXPECT_EQ(to.bytes[0], 0) << "the mock works only when it is awaited";
            graph.run_batch(pictures, from.frames, to.frames);
            EXPECT_EQ(to.bytes[0], 255) << "two frames are in flight at most";
        }
        for (uint32_t i = 0; i < 64 * pictures; ++i) {
            ASSERT_EQ(to.bytes[i], i % 4 == 3 ? i : 255 - i) << i;
        }
    }
}

TEST_F(CudaPointers, OnlyCudaGivesACudaContext) {
    pxw_native_device device = PXW_INIT(pxw_native_device);
    pixweld::check(pxw_context_get_native_device(open().get(), &device));
    EXPECT_NE(device.cuda_context, nullptr);
    pixweld::check(pxw_context_get_native_device(context("reference").get(), &device));
    EXPECT_EQ(device.cuda_context, nullptr);
}

} // namespace
