#pragma once

#include <pixweld/frame.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>

namespace pxw::media {

/// IEEE 754 binary16.
enum class Half : uint16_t {};

template <typename T> T load(const uint8_t* from) {
    T value;
    std::memcpy(&value, from, sizeof value);
    return value;
}

template <typename T> void store(uint8_t* to, T value) { std::memcpy(to, &value, sizeof value); }

/// Integers become 0 to 1.
template <typename T> float to_float(T sample) {
    if constexpr (std::is_same_v<T, Half>) {
        const auto bits = static_cast<uint32_t>(sample);
        const uint32_t shifted = (bits & 0x7FFFU) << 13U;
        // Multiplying moves the exponent's bias, and is right for subnormal numbers too.
        const float size = (bits & 0x7C00U) == 0x7C00U ? std::bit_cast<float>(shifted | 0x7F800000U)
                                                       : std::bit_cast<float>(shifted) * 0x1p112F;
        return (bits & 0x8000U) != 0 ? -size : size;
    } else if constexpr (std::is_integral_v<T>) {
        return static_cast<float>(sample) / static_cast<float>(std::numeric_limits<T>::max());
    } else {
        return static_cast<float>(sample);
    }
}

/// Rounds and saturates. NaN becomes 0, except in a float.
template <typename T> T from_float(float value) {
    if constexpr (std::is_same_v<T, Half>) {
        const float size = std::min(std::max(0.0F, std::abs(value)), 65504.0F);
        const uint32_t bits = (std::bit_cast<uint32_t>(size * 0x1p-112F) + 0x1000U) >> 13U;
        return static_cast<Half>(bits | (value < 0 ? 0x8000U : 0U));
    } else if constexpr (std::is_integral_v<T>) {
        const float unit = std::min(std::max(0.0F, value), 1.0F);
        return static_cast<T>(std::lrint(unit * std::numeric_limits<T>::max()));
    } else {
        return value;
    }
}

/// Calls `work` with a value of the type that `sample` stands for.
template <typename Work> auto with_sample_type(pxw_format sample, const Work& work) {
    switch (sample) {
    case PXW_U8: return work(uint8_t{});
    case PXW_U16: return work(uint16_t{});
    case PXW_F16: return work(Half{});
    default: return work(float{});
    }
}

} // namespace pxw::media
