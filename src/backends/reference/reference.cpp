#include "backends/host/host_device.h"
#include "ir/interpreter.h"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>

namespace pxw::backend {
namespace {

static_assert(std::endian::native == std::endian::little, "pixels are read as little-endian words");

DeviceInfo reference_info() { return {.name = "IR interpreter", .driver = "pixweld"}; }

class Planes final : public ir::Images {
public:
    Planes(const ir::PixelKernel& kernel, const Dispatch& dispatch, std::span<const uint32_t> block)
        : kernel_(kernel), dispatch_(dispatch), block_(block) {}

    ir::Quad fetch(uint32_t plane, int32_t x, int32_t y) override {
        x = std::clamp(x, 0, word(ir::geometry::plane_width(plane)) - 1);
        y = std::clamp(y, 0, word(ir::geometry::plane_height(plane)) - 1);
        ir::Quad pixel = {};
        std::memcpy(pixel.data(), address(plane, x, y), kernel_.planes[plane].pixel_bytes);
        return pixel;
    }

    void emit(uint32_t plane, int32_t x, int32_t y, const ir::Quad& pixel) override {
        const ir::PlaneUse& use = kernel_.planes[plane];
        const int32_t rows = use.in_row_pairs ? 2 : 1;
        for (int32_t row = 0; row < rows; ++row) {
            std::memcpy(address(plane, x, rows * y + row), &pixel[row], use.pixel_bytes);
        }
    }

    void count(uint32_t plane, int32_t x, int32_t y, uint32_t amount) override {
        std::atomic_ref(*reinterpret_cast<uint32_t*>(address(plane, x, y))) += amount;
    }

private:
    [[nodiscard]] int32_t word(uint32_t place) const { return static_cast<int32_t>(block_[place]); }

    [[nodiscard]] std::byte* address(uint32_t plane, ptrdiff_t x, ptrdiff_t y) const {
        const ptrdiff_t pixel_bytes = kernel_.planes[plane].pixel_bytes;
        return dispatch_.planes[plane].host + y * word(ir::geometry::plane_stride(plane)) +
               x * pixel_bytes;
    }

    const ir::PixelKernel& kernel_;
    const Dispatch& dispatch_;
    std::span<const uint32_t> block_;
};

class InterpretedKernel final : public HostKernel {
public:
    explicit InterpretedKernel(ir::PixelKernel kernel)
        : HostKernel(kernel), kernel_(std::move(kernel)) {}

    void run_rows(const Dispatch& dispatch, uint32_t first, uint32_t last) const override {
        const std::span block(reinterpret_cast<const uint32_t*>(dispatch.block.host),
                              kernel_.block_words);
        Planes planes(kernel_, dispatch, block);
        ir::Interpreter interpreter(kernel_.body);
        for (uint32_t y = first; y < last; ++y) {
            for (uint32_t x = 0; x < dispatch.width; ++x) {
                interpreter.run_pixel(block, planes, static_cast<int32_t>(x),
                                      static_cast<int32_t>(y));
            }
        }
    }

private:
    ir::PixelKernel kernel_;
};

class ReferenceDevice final : public HostDevice {
public:
    explicit ReferenceDevice(ThreadPool& pool) : HostDevice(reference_info(), pool) {}

    [[nodiscard]] std::string source(const ir::PixelKernel& kernel) const override {
        return ir::to_text(kernel);
    }

    Compiled compile(const ir::PixelKernel& kernel, BinaryCache& /*cache*/) override {
        return {.kernel = std::make_unique<InterpretedKernel>(kernel)};
    }
};

class ReferenceDriver final : public Driver {
public:
    [[nodiscard]] std::vector<DeviceInfo> list() const override { return {reference_info()}; }

    std::unique_ptr<Device> open(const OpenOptions& options) override {
        return std::make_unique<ReferenceDevice>(*options.pool);
    }
};

} // namespace

std::unique_ptr<Driver> load_reference() { return std::make_unique<ReferenceDriver>(); }

} // namespace pxw::backend
