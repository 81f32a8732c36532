#pragma once

#include <pixweld/pixweld.hpp>

#include <optional>

namespace cli {

/// In milliseconds.
struct Spread {
    double median = 0;
    double p10 = 0;
    double p90 = 0;
};

/// With the `reference` back end, in levels of 255.
struct Agreement {
    double max_levels = 0;
    double share_over_one_level = 0;
};

struct BenchReport {
    std::string device;
    std::string backend;
    pxw_device_kind device_kind = 0;
    std::vector<pixweld::Frame> inputs;
    std::vector<pixweld::Frame> outputs;
    size_t bytes = 0; ///< Of the inputs and the outputs together.
    size_t rotated_frames = 0;
    bool exceeds_cache = false;
    uint32_t runs = 0;

    double compile_ms = 0;
    bool compile_cached = false;
    Spread kernel;
    std::vector<double> pass_ms;
    std::optional<Spread> round_trip;
    std::optional<Spread> round_trip_pageable;
    Spread copy_api;
    std::optional<Spread> copy_kernel; ///< On a GPU.
    std::optional<Agreement> agreement;

    [[nodiscard]] Spread copy() const {
        return copy_kernel && copy_kernel->median < copy_api.median ? *copy_kernel : copy_api;
    }
    [[nodiscard]] double kernel_to_copy() const { return kernel.median / copy().median; }
};

struct FilterBench {
    std::string filter;
    std::optional<BenchReport> report = {};
    std::string refusal = {}; ///< Why its defaults do not run.
};

std::string bench_text(const BenchReport& report);
std::string bench_text(const std::vector<FilterBench>& filters);

} // namespace cli
