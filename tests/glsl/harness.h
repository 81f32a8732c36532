#pragma once

#include "glsl/compile_filter.h"

#include <pixweld/status.h>

#include <gtest/gtest.h>

#include <array>

namespace pxw::glsl::testing {

using Vec4 = std::array<float, 4>;
using Bits = std::array<uint32_t, 4>;

/// The file is "f.glsl".
FilterProgram compile(const std::string& source);

/// A node with its defaults, an output of 8x4 and input N of (16 + N)x10, once set-up has run.
struct Node {
    explicit Node(FilterProgram compiled);

    /// Gives the message of the requirement that fails, or an empty one.
    std::string set_up();
    /// Each output at the pixel (5, 2). An input past those given holds (x, y, its index, 1).
    [[nodiscard]] std::vector<Bits> run_bits(const std::vector<Bits>& inputs) const;
    [[nodiscard]] Vec4 run(const std::vector<Vec4>& inputs = {}) const;

    FilterProgram program;
    std::vector<uint32_t> block;
};

/// Compiles `body` as that of `vec4 apply(vec4 a, vec4 b, vec4 c)`.
Node with_body(const std::string& body, const std::string& declarations = "");

inline const std::string copy = "\nvec4 apply(vec4 c) { return c; }\n";

size_t count_of(ir::Op op, const ir::Function& function);
size_t count_of(ir::Space space, const ir::Function& function);

/// Holds if compiling fails with a message that starts with `place` and holds `cause`.
::testing::AssertionResult is_refused(const std::string& source, const std::string& place,
                                      const std::string& cause,
                                      pxw_status status = PXW_ERROR_FILTER,
                                      const IncludeFinder& find_include = {});

} // namespace pxw::glsl::testing
