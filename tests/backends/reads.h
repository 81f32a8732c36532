#pragma once

#include "backends/harness.h"

#include <cstring>

/// A kernel that reads plane 0 in each way that a back end may treat apart, and writes each
/// result to a plane of its own. Parameter 0 is a shift.
namespace pxw::test {

constexpr size_t read_count = 6;

inline ir::PixelKernel reading_kernel(uint32_t pixel_bytes) {
    std::vector<ir::PlaneUse> planes(1 + read_count, {pixel_bytes, true});
    planes[0].written = false;
    KernelBuilder b(planes);
    const ir::Value shift = b.parameter(ir::Type::I32, 0);
    const ir::Value shifted = b.add(b.x(), shift);
    b.write(1, b.own(0));
    b.write(2, b.fetch(0, shifted, b.sub(b.y(), b.i32(1))));
    b.write(3, b.fetch(0, b.op(ir::Op::Max, shifted, b.i32(2)), b.add(b.y(), b.i32(1))));
    b.write(4, b.fetch(0, b.sub(b.i32(37), b.x()), b.y()));
    b.write(5, b.fetch(0, b.sub(b.x(), shift), b.sub(b.op(ir::Op::And, b.x(), b.i32(7)), b.y())));
    b.write(6, b.fetch(0, shift, b.y()));
    return b.kernel();
}

inline Image expected_read(size_t read, const Image& input, int64_t shift) {
    Image image(input.width, input.height, input.pixel_bytes);
    uint8_t* next = image.bytes.data();
    for (int64_t y = 0; y < input.height; ++y) {
        for (int64_t x = 0; x < input.width; ++x, next += input.pixel_bytes) {
            const int64_t columns[] = {x,      x + shift, std::max<int64_t>(x + shift, 2),
                                       37 - x, x - shift, shift};
            const int64_t rows[] = {y, y - 1, y + 1, y, x % 8 - y, y};
            std::memcpy(next, input.pixel(columns[read], rows[read]), input.pixel_bytes);
        }
    }
    return image;
}

/// Every small width, and some that have whole vectors away from both edges.
inline std::vector<uint32_t> test_widths() {
    std::vector<uint32_t> widths = {63, 64, 65, 66, 67, 96, 131};
    for (uint32_t width = 1; width <= 40; ++width) {
        widths.push_back(width);
    }
    return widths;
}

} // namespace pxw::test
