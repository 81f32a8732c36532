#include "bench_report.h"

#include "errors.h"

namespace cli {

std::string bench_text(const BenchReport& report) {
    std::string text = fmt::format("{}: {}\n", report.backend, report.device);
    for (const pixweld::Frame& input : report.inputs) {
        text += fmt::format("{}x{} {}, ", input.width, input.height,
                            pixweld::describe_format(input.format).name);
    }
    text +=
        fmt::format("{}, {:.1f} MB in and out, {} over {}\n\n",
                    counted(report.pass_ms.size(), "pass"), static_cast<double>(report.bytes) / 1e6,
                    counted(report.runs, "run"), counted(report.rotated_frames, "frame"));
    text += fmt::format("{:22}{:>10}{:>10}{:>10}{:>10}\n", "ms", "median", "p10", "p90", "x copy");
    const auto add = [&](const char* name, const std::optional<Spread>& spread) {
        if (spread) {
            text += fmt::format("{:22}{:10.4f}{:10.4f}{:10.4f}{:10.2f}\n", name, spread->median,
                                spread->p10, spread->p90, spread->median / report.copy().median);
        }
    };
    add("kernel", report.kernel);
    add("round trip", report.round_trip);
    add("round trip, pageable", report.round_trip_pageable);
    add("copy, by the API", report.copy_api);
    add("copy, by a kernel", report.copy_kernel);
    text += fmt::format("\ncompile: {:.1f} ms, {}\n", report.compile_ms,
                        report.compile_cached ? "from the cache" : "not from the cache");
    text += report.agreement
                ? fmt::format("largest difference from reference: {:.2g} in 255\n",
                              report.agreement->max_levels)
                : "The reference back end cannot run this graph, so it was not compared.\n";
    if (!report.exceeds_cache) {
        text += "The frames are so small that they may have stayed in a cache.\n";
    }
    if (report.device_kind == PXW_DEVICE_SOFTWARE_GPU) {
        text += "This is a software driver: its times say nothing about a GPU.\n";
    }
    return text;
}

std::string bench_text(const std::vector<FilterBench>& filters) {
    std::string text =
        fmt::format("{:40}{:>10}{:>10}{:>8}\n", "filter", "kernel, ms", "x copy", "passes");
    for (const auto& [filter, report, refusal] : filters) {
        text += report ? fmt::format("{:40}{:10.4f}{:10.2f}{:8}\n", filter, report->kernel.median,
                                     report->kernel_to_copy(), report->pass_ms.size())
                       : fmt::format("{:40}not timed: {}\n", filter, refusal);
    }
    return text;
}

} // namespace cli
