#include "json_output.h"

#include "batch_file.h"
#include "bench_report.h"
#include "sheet.h"
#include "value_text.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

#include <cmath>
#include <tuple>

namespace cli {
namespace {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json) {
    return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

Json number_json(const pxw_param_info& param, double number) {
    const std::string_view type = param.type;
    if (!std::isfinite(number)) {
        return nullptr;
    }
    if (type.starts_with('i') || type.starts_with('u')) {
        return static_cast<int64_t>(number);
    }
    return Json::parse(shortest_text(number)).get<double>();
}

Json value_json(const pxw_param_info& param, double number) {
    if (param.choice_count != 0) {
        return param.choices[static_cast<size_t>(number)];
    }
    return param.type[0] == 'b' ? Json(number != 0) : number_json(param, number);
}

Json grouped(const Json& items, size_t group_size) {
    Json groups = Json::array();
    for (size_t i = 0; i < items.size(); ++i) {
        groups[i / group_size].push_back(items[i]);
    }
    return groups;
}

Json default_json(const pxw_param_info& param) {
    const bool is_list = param.max_elements > 1 || std::string_view(param.type).ends_with("_list");
    if (param.is_optional != 0 || (param.default_count == 0 && !is_list)) {
        return nullptr;
    }
    Json value = Json::array();
    for (const double number : std::span(param.defaults, param.default_count)) {
        value.push_back(value_json(param, number));
    }
    if (param.columns != 0) {
        value = grouped(grouped(value, param.columns), param.components / param.columns);
    } else if (param.components > 1) {
        value = grouped(value, param.components);
    }
    return is_list ? value : value[0];
}

Json param_json(const pxw_param_info& param) {
    Json json = {{"name", param.name}, {"type", param.type}, {"default", default_json(param)}};
    const auto add_interval = [&](const char* key, double low, double high) {
        if (std::isfinite(low) || std::isfinite(high)) {
            json[key] = Json::array({number_json(param, low), number_json(param, high)});
        }
    };
    if (param.choice_count != 0) {
        json["values"] =
            std::vector<std::string>(param.choices, param.choices + param.choice_count);
    } else if (param.type[0] != 'b') {
        add_interval("range", param.range_min, param.range_max);
        add_interval("limits", param.limit_min, param.limit_max);
    }
    json["structural"] = param.is_structural != 0;
    json["description"] = param.description;
    return json;
}

/// An array is given channel by channel, and a list element by element.
Json result_json(const pxw_result& result) {
    const std::string_view type = result.type;
    const bool is_list = type.ends_with("[]");
    const bool is_array = !is_list && type.ends_with(']');
    Json value = Json::array();
    for (size_t i = 0; i < size_t{result.element_count} * result.components; ++i) {
        const double number = result.numbers[i];
        Json& group = result.components == 1
                          ? value
                          : value[is_array ? i % result.components : i / result.components];
        group.push_back(std::isfinite(number) ? Json::parse(shortest_text(number)) : Json());
    }
    return is_list || is_array ? value : value[0];
}

Json frames_json(const std::vector<pixweld::Frame>& frames) {
    Json list = Json::array();
    for (const pixweld::Frame& frame : frames) {
        list.push_back(frame.width == 0
                           ? Json()
                           : Json{{"width", frame.width},
                                  {"height", frame.height},
                                  {"format", pixweld::describe_format(frame.format).name}});
    }
    return list;
}

} // namespace

std::string filters_json(const std::vector<const pxw_filter_info*>& filters) {
    Json list = Json::array();
    for (const pxw_filter_info* filter : filters) {
        Json params = Json::array();
        for (const pxw_param_info* param : std::span(filter->params, filter->param_count)) {
            params.push_back(param_json(*param));
        }
        Json results = Json::array();
        for (const pxw_result_info* result : std::span(filter->results, filter->result_count)) {
            results.push_back({{"name", result->name},
                               {"type", result->type},
                               {"description", result->description}});
        }
        list.push_back(
            {{"name", filter->name},
             {"family", filter->family},
             {"description", filter->description},
             {"gpuimage_class",
              *filter->gpuimage_class != 0 ? Json(filter->gpuimage_class) : Json()},
             {"inputs", filter->required_input_count},
             {"input_names", std::vector<std::string>(filter->input_names,
                                                      filter->input_names + filter->input_count)},
             {"outputs", filter->output_count},
             {"params", params},
             {"results", results}});
    }
    return dump(list);
}

std::string devices_json(const std::vector<pixweld::Device>& devices) {
    Json list = Json::array();
    for (const pixweld::Device& device : devices) {
        if (device.problem.empty()) {
            list.push_back({{"backend", device.backend},
                            {"name", device.name},
                            {"index", device.index},
                            {"kind", kind_name(device.kind)},
                            {"driver", device.driver},
                            {"limits", device.limits}});
        }
    }
    return dump(list);
}

std::string results_json(size_t frame, const std::vector<pxw_result>& results) {
    Json nodes = Json::object();
    for (const pxw_result& result : results) {
        nodes[result.node][result.name] = result_json(result);
    }
    return fmt::format("{{\"frame\": {}, \"results\": {}}}\n", frame,
                       nodes.dump(-1, ' ', false, Json::error_handler_t::replace));
}

std::string batch_file_json(const BatchFile& file, const std::vector<std::string>& outputs,
                            const pxw_device_info* device) {
    Json json = {{"input", file.input}, {"status", name_of(file.outcome)}, {"outputs", outputs}};
    try {
        std::ignore = json["input"].dump();
    } catch (const Json::type_error&) { // It is not UTF-8.
        const std::vector<uint8_t> bytes(file.input.begin(), file.input.end());
        json["input_hex"] = fmt::format("{:02x}", fmt::join(bytes, ""));
    }
    if (!file.message.empty()) {
        json["message"] = file.message;
    }
    if (device != nullptr) {
        json["device"] = fmt::format("{}:{}", device->backend, device->index);
    }
    return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

namespace {

Json report_json(const BenchReport& report) {
    Json json = {{"device", report.device},
                 {"backend", report.backend},
                 {"device_kind", kind_name(report.device_kind)},
                 {"inputs", frames_json(report.inputs)},
                 {"outputs", frames_json(report.outputs)},
                 {"bytes", report.bytes},
                 {"rotated_frames", report.rotated_frames},
                 {"exceeds_cache", report.exceeds_cache},
                 {"runs", report.runs},
                 {"compile_ms", report.compile_ms},
                 {"compile_cached", report.compile_cached}};
    Json spreads;
    const auto add = [&](const char* key, const std::optional<Spread>& spread) {
        json[key] = nullptr;
        if (spread) {
            json[key] = spread->median;
            spreads[key] = {{"p10", spread->p10}, {"p90", spread->p90}};
        }
    };
    add("kernel_ms", report.kernel);
    add("round_trip_ms", report.round_trip);
    add("round_trip_pageable_ms", report.round_trip_pageable);
    add("copy_ms", report.copy());
    add("copy_api_ms", report.copy_api);
    add("copy_kernel_ms", report.copy_kernel);
    json["kernel_to_copy"] = report.kernel_to_copy();
    json["pass_ms"] = report.pass_ms;
    json["spread"] = spreads;
    json["reference"] = nullptr;
    if (report.agreement) {
        json["reference"] = {{"max_levels", report.agreement->max_levels},
                             {"share_over_one_level", report.agreement->share_over_one_level}};
    }
    return json;
}

} // namespace

std::string bench_json(const BenchReport& report) { return dump(report_json(report)); }

std::string bench_json(const std::vector<FilterBench>& filters) {
    Json list = Json::array();
    for (const FilterBench& one : filters) {
        Json& json = list.emplace_back(Json{{"filter", one.filter}});
        json.update(one.report ? report_json(*one.report) : Json{{"refusal", one.refusal}});
    }
    return dump(list);
}

std::string sheet_json(const Sheet& sheet) {
    const auto rect_json = [](const pxw_rect& rect) {
        return rect.width != 0 ? Json{rect.x, rect.y, rect.width, rect.height} : Json();
    };
    Json list = Json::array();
    for (const SheetSection& section : sheet.sections) {
        for (const SheetCell& cell : section.cells) {
            list.push_back({{"heading", section.heading},
                            {"label", cell.label},
                            {"remarks", cell.remarks},
                            {"graph", cell.graph_text},
                            {"refusal", cell.picture ? Json() : Json(cell.refusal)},
                            {"box", rect_json(cell.box)},
                            {"picture", rect_json(cell.picture_area())}});
        }
    }
    return dump(list);
}

} // namespace cli
