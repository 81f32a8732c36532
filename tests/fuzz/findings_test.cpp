// Inputs at which a target once found a fault.
#include "fuzz/targets.h"

#include <pixweld/status.h>

#include <gmock/gmock.h>

namespace {

/// The message, or "" if the input is taken.
std::string refusal(bool (*target)(std::string_view), const std::string& input) {
    return target(input) ? "" : pxw_last_error();
}

TEST(Findings, ADefaultMustBeAValueThatCouldBeSet) {
    const auto list = [](const std::string& type, const std::string& value) {
        return "uniform " + type + " k[2]; /// Default: " + value +
               ".\nuniform int k_count; vec4 apply(vec4 c) { return c; }";
    };
    const std::string compute = "#version 450\nlayout(local_size_x = 1) in;\n"
                                "buffer D { float x[]; }; layout(push_constant) uniform P {\n"
                                "int k; /// Default: 1e30.\n"
                                "}; void main() { x[gl_GlobalInvocationID.x] *= k; }";
    const std::string kernel = "kernel void t(global float* x,\nint k /// Default: 1e30.\n) {}";
    for (const std::string& source : {list("int", "1e30"), list("float", "1e300"),
                                      list("uint", "-1"), list("bool", "2"), compute, kernel}) {
        EXPECT_THAT(refusal(fuzz::shader_header, source),
                    testing::StartsWith("mine.glsl: the default of 'k': "));
    }
}

TEST(Findings, AStringInAnIsfHeaderIsNoNumberUnlessItIsFinite) {
    for (const std::string least : {"nan", "-inf"}) {
        const std::string source =
            R"(/*{"INPUTS": [{"NAME": "k", "TYPE": "float", "DEFAULT": 0, "MAX": 1, "MIN": ")" +
            least + R"("}]}*/ void main() { gl_FragColor = vec4(k); })";
        EXPECT_THAT(refusal(fuzz::shader_header, source),
                    testing::HasSubstr("the MIN of 'k' must be made of numbers"));
    }
}

TEST(Findings, WhatLoadsAFilterHoldsNoZeroByte) {
    const std::string graph = R"({"nodes": [{"filter": "lut", "inputs": [0], "params": )"
                              R"({"source": "LUT_1D_SIZE 2\n0 0 0\n1 1 1 #)" +
                              std::string(300, ' ') + R"(\u0000"}}]})";
    EXPECT_THAT(refusal(fuzz::graph_json, graph),
                testing::HasSubstr("the 'source' of 'lut' holds a zero byte"));
}

} // namespace
