#pragma once

#include <cstddef>
#include <cstdint>

/// docs/limits.md states these for users.
namespace pxw::limits {

constexpr uint32_t frame_side = 1'000'000;
constexpr uint64_t frame_pixels = uint64_t{1} << 31U;
constexpr uint32_t nodes = 10'000;
constexpr uint32_t graph_ports = 1024; ///< Inputs, and likewise outputs.
constexpr size_t graph_text_bytes = size_t{4} << 20U;
constexpr size_t text_values = 250'000; ///< After the '=' of all nodes together.
constexpr size_t name_bytes = 128;
constexpr uint32_t composite_depth = 32;
constexpr uint32_t loaded_filters = 1000;                ///< Different ones, in one graph.
constexpr uint32_t stages = 100'000;                     ///< With composites and repeats spelt out.
constexpr size_t spelt_out_nodes = 1'000'000;            ///< Likewise, whether they run or not.
constexpr size_t value_words = size_t{1} << 26U;         ///< All parameters and tables of a graph.
constexpr uint64_t constant_pixels = uint64_t{1} << 26U; ///< In a picture that a filter carries.
constexpr uint32_t batch_pictures = 16'384;
constexpr uint32_t frames_in_flight = 16;
constexpr uint32_t threads = 1024;

} // namespace pxw::limits
