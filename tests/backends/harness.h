#pragma once

#include "backends/backend.h"
#include "ir/builder.h"

#include <gtest/gtest.h>

#include <map>
#include <mutex>

namespace pxw::test {

constexpr std::array pixel_sizes = {1U, 2U, 3U, 4U, 6U, 8U, 12U, 16U};

/// Pixels with no padding.
struct Image {
    Image(uint32_t columns, uint32_t rows, uint32_t bytes_per_pixel);
    static Image noise(uint32_t columns, uint32_t rows, uint32_t bytes_per_pixel, uint32_t seed);

    [[nodiscard]] size_t row_bytes() const { return size_t{width} * pixel_bytes; }
    /// Clamps to the edge.
    [[nodiscard]] const uint8_t* pixel(int64_t x, int64_t y) const;
    [[nodiscard]] uint32_t word(uint32_t x, uint32_t y, uint32_t index = 0) const;
    void set_word(uint32_t x, uint32_t y, uint32_t index, uint32_t value);

    uint32_t width;
    uint32_t height;
    uint32_t pixel_bytes;
    std::vector<uint8_t> bytes;
};

/// Names the first pixel that differs.
testing::AssertionResult same_pixels(const Image& actual, const Image& expected);

/// Builds a kernel whose block has the geometry, then `parameter_count` words, then a table.
class KernelBuilder : public ir::Builder {
public:
    static constexpr uint32_t parameter_count = 4;

    explicit KernelBuilder(std::vector<ir::PlaneUse> planes) : planes_(std::move(planes)) {}

    ir::Value x() { return op(ir::Op::PixelX); }
    ir::Value y() { return op(ir::Op::PixelY); }
    ir::Value own(uint32_t plane) { return emit(ir::Op::Own, ir::Type::Quad, plane); }
    ir::Value fetch(uint32_t plane, ir::Value column, ir::Value row);
    ir::Value parameter(ir::Type type, uint32_t index);
    uint32_t table(uint32_t words);
    void write(uint32_t plane, ir::Value quad) { emit(ir::Op::Emit, ir::Type::Void, plane, quad); }
    /// Words left out are 0.
    void write_words(uint32_t plane, std::vector<ir::Value> words);

    [[nodiscard]] ir::PixelKernel kernel() const;

private:
    [[nodiscard]] uint32_t first_parameter() const;

    std::vector<ir::PlaneUse> planes_;
    uint32_t table_words_ = 0;
};

/// Plane 1 is plane 0 plus parameter 0, with one word to a pixel.
ir::PixelKernel adding_kernel();

class MemoryCache final : public backend::BinaryCache {
public:
    std::optional<std::string> load(std::string_view key) override;
    void store(std::string_view key, std::string_view binary) override;

    std::map<std::string, std::string, std::less<>> entries;

private:
    std::mutex mutex_;
};

/// Sets an environment variable while it lives.
class ScopedVariable {
public:
    ScopedVariable(const char* name, const std::string& value);
    ~ScopedVariable();
    ScopedVariable(const ScopedVariable&) = delete;
    ScopedVariable& operator=(const ScopedVariable&) = delete;

private:
    const char* name_;
    std::optional<std::string> before_;
};

/// "vulkan", "reference", "cpu", or "cpu_" and a lesser processor. Opened once, with validation;
/// a warning fails the test that is running.
backend::Device& device_named(const std::string& name);

/// Runs the steps once.
void run_steps(backend::Device& device, const std::vector<backend::Step>& steps);

/// A compiled kernel.
class Program {
public:
    Program(backend::Device& device, ir::PixelKernel kernel);
    Program(backend::Device& device, ir::PixelKernel kernel, backend::BinaryCache& cache);

    /// Gives the written planes. `inputs` are the others in order, and `values` end the block.
    /// Everything lies in one buffer, by the rules of backend.h, and no other byte may change.
    [[nodiscard]] std::vector<Image> run(uint32_t width, uint32_t height,
                                         const std::vector<Image>& inputs,
                                         const std::vector<uint32_t>& values = {}) const;
    /// With one input and one output of its size.
    [[nodiscard]] Image run(const Image& input, const std::vector<uint32_t>& values = {}) const;

    [[nodiscard]] const backend::Kernel* kernel() const { return compiled_.kernel.get(); }
    [[nodiscard]] bool from_cache() const { return compiled_.from_cache; }

private:
    backend::Device& device_;
    ir::PixelKernel kernel_;
    backend::Compiled compiled_;
};

/// Tests of every back end.
class Backend : public testing::TestWithParam<std::string> {
protected:
    static backend::Device& device() { return device_named(GetParam()); }
};

/// Tests of those with `runs_on_host`.
class HostBackend : public Backend {};

} // namespace pxw::test
