#include "glsl/filter_preamble.h"

#include "glsl/filter_program.h"

#include <pixweld/frame.h>

#include <fmt/core.h>

#include <algorithm>

namespace pxw::glsl {

std::string filter_preamble() {
    const std::initializer_list<std::pair<const char*, uint32_t>> constants = {
        {"RGBA", PXW_RGBA},
        {"BGRA", PXW_BGRA},
        {"ARGB", PXW_ARGB},
        {"ABGR", PXW_ABGR},
        {"RGB", PXW_RGB},
        {"BGR", PXW_BGR},
        {"GRAY", PXW_GRAY},
        {"CHANNELS_MASK", PXW_CHANNELS_MASK},
        {"U8", PXW_U8},
        {"U16", PXW_U16},
        {"F16", PXW_F16},
        {"F32", PXW_F32},
        {"I32", PXW_I32},
        {"U32", PXW_U32},
        {"SAMPLE_MASK", PXW_SAMPLE_MASK},
        {"PLANAR", PXW_PLANAR},
        {"RGBA8", PXW_RGBA8},
        {"GRAY8", PXW_GRAY8},
        {"RGBA16", PXW_RGBA16},
        {"RGBA16F", PXW_RGBA16F},
        {"RGBA32F", PXW_RGBA32F},
        {"TRANSFER_SRGB", PXW_TRANSFER_SRGB},
        {"TRANSFER_LINEAR", PXW_TRANSFER_LINEAR},
        {"TRANSFER_BT709", PXW_TRANSFER_BT709},
        {"TRANSFER_PQ", PXW_TRANSFER_PQ},
        {"TRANSFER_HLG", PXW_TRANSFER_HLG},
        {"PRIMARIES_BT709", PXW_PRIMARIES_BT709},
        {"PRIMARIES_DISPLAY_P3", PXW_PRIMARIES_DISPLAY_P3},
        {"PRIMARIES_BT2020", PXW_PRIMARIES_BT2020},
        {"FIELDS_PROGRESSIVE", PXW_FIELDS_PROGRESSIVE},
        {"FIELDS_TOP_FIRST", PXW_FIELDS_TOP_FIRST},
        {"FIELDS_BOTTOM_FIRST", PXW_FIELDS_BOTTOM_FIRST},
        {"FIELDS_LEFT_FIRST", fields::left_first},
        {"FIELDS_RIGHT_FIRST", fields::right_first},
        {"ALPHA_STRAIGHT", PXW_ALPHA_STRAIGHT},
        {"ALPHA_PREMULTIPLIED", PXW_ALPHA_PREMULTIPLIED},
        {"ALPHA_RAW", PXW_ALPHA_RAW},
        {"COUNTS", PXW_RGBA32F | counts_mark}};
    std::string text = fmt::format(
        "uniform ivec2 pxw_pixel, pxw_size, pxw_input_size, pxw_input_sizes[{}];\n"
        "uniform vec2 pxw_uv;\n"
        "uniform int pxw_input_format, pxw_input_transfer, pxw_input_alpha, pxw_frame;\n"
        "uniform int pxw_input_primaries, pxw_input_fields, pxw_frame_number;\n"
        "uniform float pxw_input_peak, pxw_time;\n"
        "uniform bool pxw_input_bounded, pxw_gpuimage;\n"
        "void pxw_require(bool condition);\n"
        "void pxw_put(ivec2 at, vec4 c);\n"
        "void pxw_put(int index, ivec2 at, vec4 c);\n"
        "void pxw_count(ivec2 at, int n);\n",
        header::max_inputs);
    for (const auto& [name, value] : constants) {
        text += fmt::format("const int PXW_{} = {};\n", name, value);
    }
    return text;
}

bool is_built_in_uniform(std::string_view name) {
    constexpr std::array<std::string_view, 16> names = {
        "pxw_pixel",         "pxw_uv",           "pxw_size",           "pxw_input_size",
        "pxw_input_sizes",   "pxw_input_format", "pxw_input_transfer", "pxw_input_alpha",
        "pxw_input_bounded", "pxw_frame",        "pxw_gpuimage",       "pxw_input_primaries",
        "pxw_input_fields",  "pxw_input_peak",   "pxw_time",           "pxw_frame_number"};
    return std::ranges::count(names, name) != 0;
}

} // namespace pxw::glsl
