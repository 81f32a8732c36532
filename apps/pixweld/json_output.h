#pragma once

#include <pixweld/pixweld.hpp>

namespace cli {

struct BatchFile;
struct BenchReport;
struct FilterBench;
struct Sheet;

std::string filters_json(const std::vector<const pxw_filter_info*>& filters);
std::string devices_json(const std::vector<pixweld::Device>& devices);
/// One line of --results, with its end.
std::string results_json(size_t frame, const std::vector<pxw_result>& results);
/// One line of --report, with its end. `device` may be null.
std::string batch_file_json(const BatchFile& file, const std::vector<std::string>& outputs,
                            const pxw_device_info* device);
std::string bench_json(const BenchReport& report);
std::string bench_json(const std::vector<FilterBench>& filters);
std::string sheet_json(const Sheet& sheet);

} // namespace cli
