// Kernels that run straight on the caller's memory.

#include "backends/cpu/cpu_kernel.h"
#include "backends/cpu/print_kernel.h"
#include "backends/harness.h"
#include "backends/reads.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

#include <cfenv>

namespace pxw::test {
namespace {

#ifdef _WIN32
size_t page_bytes() { return 4096; }
void* map_pages(size_t bytes) {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}
bool forbid_page(void* page) { return VirtualFree(page, page_bytes(), MEM_DECOMMIT) != FALSE; }
void unmap_pages(void* pages, size_t /*bytes*/) { VirtualFree(pages, 0, MEM_RELEASE); }
#else
size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }
void* map_pages(size_t bytes) {
    return mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}
bool forbid_page(void* page) { return mprotect(page, page_bytes(), PROT_NONE) == 0; }
void unmap_pages(void* pages, size_t bytes) { munmap(pages, bytes); }
#endif

/// An image in memory of its own, where any byte that is not a pixel's is a fault to touch or is
/// checked afterwards.
class PlacedImage {
public:
    enum class Layout { RowsStartPages, RowsEndPages, OddStride };

    PlacedImage(const Image& image, Layout layout, bool upside_down) : image_(image) {
        const size_t page = page_bytes();
        const bool is_guarded = layout != Layout::OddStride;
        const size_t row_pages = (image.row_bytes() + page - 1) / page * page;
        const size_t stride = is_guarded ? row_pages + page : (image.row_bytes() + 1) | 1U;
        size_ = 2 * page + stride * image.height;
        memory_ = static_cast<uint8_t*>(map_pages(size_));
        for (size_t y = 0; is_guarded && y <= image.height; ++y) {
            EXPECT_TRUE(forbid_page(memory_ + y * stride));
        }
        margin_before_ = layout == Layout::RowsEndPages ? row_pages - image.row_bytes() : 0;
        margin_after_ = (is_guarded ? row_pages : stride) - image.row_bytes() - margin_before_;
        top_ = memory_ + page + margin_before_ + (is_guarded ? 0 : 1);
        top_ += upside_down ? stride * (image.height - 1) : 0;
        stride_ = static_cast<ptrdiff_t>(stride) * (upside_down ? -1 : 1);
        for (uint32_t y = 0; y < image.height; ++y) {
            std::memcpy(top_ + y * stride_, image.pixel(0, y), image.row_bytes());
        }
    }
    ~PlacedImage() { unmap_pages(memory_, size_); }
    PlacedImage(const PlacedImage&) = delete;
    PlacedImage& operator=(const PlacedImage&) = delete;

    void describe(uint32_t plane, std::vector<uint32_t>& block, backend::Dispatch& dispatch) const {
        block[ir::geometry::plane_width(plane)] = image_.width;
        block[ir::geometry::plane_height(plane)] = image_.height;
        block[ir::geometry::plane_stride(plane)] = static_cast<uint32_t>(stride_);
        dispatch.planes.push_back({.host = reinterpret_cast<std::byte*>(top_)});
    }

    const Image& read_back() {
        static const std::vector<uint8_t> zeros(page_bytes());
        for (uint32_t y = 0; y < image_.height; ++y) {
            const uint8_t* row = top_ + y * stride_;
            std::memcpy(&image_.bytes[y * image_.row_bytes()], row, image_.row_bytes());
            EXPECT_EQ(std::memcmp(row - margin_before_, zeros.data(), margin_before_), 0);
            EXPECT_EQ(std::memcmp(row + image_.row_bytes(), zeros.data(), margin_after_), 0);
        }
        return image_;
    }

private:
    Image image_;
    uint8_t* memory_ = nullptr;
    size_t size_ = 0;
    uint8_t* top_ = nullptr;
    ptrdiff_t stride_ = 0;
    size_t margin_before_ = 0;
    size_t margin_after_ = 0;
};

using Layout = PlacedImage::Layout;
using PlacedImages = std::vector<std::unique_ptr<PlacedImage>>;

/// Runs over the size of the last image, which must be an output.
PlacedImages run_placed(backend::Device& device, const backend::Kernel* kernel,
                        const std::vector<Image>& images, Layout layout, bool upside_down,
                        uint32_t parameter) {
    const uint32_t first_parameter = (ir::geometry::words(images.size()) + 3) / 4 * 4;
    std::vector<uint32_t> block(first_parameter + KernelBuilder::parameter_count);
    block[first_parameter] = parameter;
    backend::Dispatch dispatch = {.kernel = kernel,
                                  .planes = {},
                                  .block = {.host = reinterpret_cast<std::byte*>(block.data())},
                                  .width = block[ir::geometry::width] = images.back().width,
                                  .height = block[ir::geometry::height] = images.back().height};
    PlacedImages placed;
    for (const Image& image : images) {
        placed.push_back(std::make_unique<PlacedImage>(image, layout, upside_down));
        placed.back()->describe(placed.size() - 1, block, dispatch);
    }
    run_steps(device, {dispatch});
    return placed;
}

TEST_P(HostBackend, TouchesNoByteOutsideARowAtAnyStride) {
    for (const uint32_t bytes : pixel_sizes) {
        const Program program(device(), reading_kernel(bytes));
        for (const uint32_t width : test_widths()) {
            std::vector<Image> images(1 + read_count, Image(width, 2, bytes));
            images[0] = Image::noise(width, 2, bytes, width);
            for (const auto& [layout, shift] :
                 {std::pair(Layout::RowsStartPages, -1), std::pair(Layout::RowsEndPages, 1),
                  std::pair(Layout::OddStride, 2)}) {
                const auto placed =
                    run_placed(device(), program.kernel(), images, layout, width % 3 == 0, shift);
                for (size_t read = 0; read < read_count; ++read) {
                    ASSERT_TRUE(same_pixels(placed[1 + read]->read_back(),
                                            expected_read(read, images[0], shift)))
                        << "read " << read;
                }
            }
        }
    }
}

TEST(Cpu, StreamsPastTheCacheAtAnyAlignment) {
    namespace cpu = backend::cpu;
    const backend::llvm::Api& api = backend::llvm::load();
    const cpu::Processor processor = cpu::choose_processor(api);
    const auto compile = [&](const ir::PixelKernel& kernel, uint32_t first_staged) {
        const cpu::PrintedKernel printed = cpu::print_kernel(kernel, first_staged, processor.set);
        return std::make_unique<cpu::RowCode>(api,
                                              cpu::compile_object(api, processor, printed.source),
                                              kernel, first_staged, printed.layout);
    };
    for (const uint32_t bytes : pixel_sizes) {
        KernelBuilder b({{bytes, false}, {bytes, true}, {bytes, true}});
        b.write(1, b.own(0));
        b.write(2, b.fetch(0, b.add(b.x(), b.i32(1)), b.sub(b.y(), b.i32(1))));
        const cpu::CpuKernel kernel(b.kernel(), compile, compile, /*cache_bytes=*/0);
        std::vector<Image> images(3, Image(601, 64, bytes));
        images[0] = Image::noise(601, 64, bytes, 1);
        for (const auto layout :
             {Layout::RowsStartPages, Layout::RowsEndPages, Layout::OddStride}) {
            const auto placed = run_placed(device_named("cpu"), &kernel, images, layout, false, 0);
            EXPECT_TRUE(same_pixels(placed[1]->read_back(), images[0]));
            EXPECT_TRUE(same_pixels(placed[2]->read_back(), expected_read(1, images[0], 1)));
        }
    }
}

TEST_P(HostBackend, DoesNotReadAnOwnPixelInAnArmNotTaken) {
    KernelBuilder b({{4, false}, {4, true}});
    b.begin_if(b.convert(ir::Type::Bool, b.parameter(ir::Type::U32, 0)), true);
    const ir::Value own = b.lane(ir::Type::U32, b.own(0), 0);
    b.end_if();
    b.write_words(1, {b.phi(own, b.u32(7))});
    const auto placed =
        run_placed(device(), Program(device(), b.kernel()).kernel(),
                   {Image(1, 1, 4), Image(45, 3, 4)}, Layout::RowsEndPages, false, 0);
    EXPECT_EQ(placed[1]->read_back().word(44, 2), 7);
}

TEST_P(HostBackend, LeavesTheCallersFloatingPointModeAlone) {
    const Program program(device(), adding_kernel());
    std::fesetround(FE_UPWARD);
    EXPECT_EQ(program.run(Image(3, 1, 4), {9}).word(2, 0), 9);
    const volatile float smallest_normal = 0x1p-126F;
    const volatile float denormal = smallest_normal / 4;
    const volatile float rounded = 1 + smallest_normal;
    std::fesetround(FE_TONEAREST);
    EXPECT_GT(denormal, 0);
    EXPECT_GT(rounded, 1);
}

} // namespace
} // namespace pxw::test
