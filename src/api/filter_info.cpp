#include "api/filter_info.h"

#include <algorithm>
#include <cmath>

namespace pxw::api {
namespace {

glsl::Interval useful_range(const glsl::Parameter& parameter) {
    if (parameter.range) {
        return *parameter.range;
    }
    if (!parameter.choices.empty()) {
        return {0, static_cast<double>(parameter.choices.size() - 1)};
    }
    const glsl::Interval& limits = parameter.limits;
    if (std::isfinite(limits.high - limits.low)) {
        return limits;
    }
    glsl::Interval range = {0, 1};
    for (const double number : parameter.defaults) {
        range = {std::min(range.low, number), std::max(range.high, number)};
    }
    return {std::max(range.low, limits.low), std::min(range.high, limits.high)};
}

template <typename T> uint32_t count(const std::vector<T>& items) {
    return static_cast<uint32_t>(items.size());
}

} // namespace

void FilterInfoCache::describe(const glsl::Parameter& parameter, Param& param) {
    const glsl::Variable& variable = parameter.variable;
    param.type = graph::type_name(parameter);
    for (const std::string& choice : parameter.choices) {
        param.choices.push_back(choice.c_str());
    }
    const glsl::Interval range = useful_range(parameter);
    param.info = {.struct_size = sizeof(pxw_param_info),
                  .name = variable.name.c_str(),
                  .description = parameter.description.c_str(),
                  .type = param.type.c_str(),
                  .components = variable.components(),
                  .columns = variable.columns > 1 ? variable.columns : 0,
                  .max_elements = variable.elements(),
                  .is_optional = parameter.is_set_place ? 1U : 0U,
                  .is_structural = parameter.structural || parameter.is_set_is_structural ? 1U : 0U,
                  .default_count = count(parameter.defaults),
                  .defaults = parameter.defaults.data(),
                  .range_min = range.low,
                  .range_max = range.high,
                  .limit_min = parameter.limits.low,
                  .limit_max = parameter.limits.high,
                  .choice_count = count(param.choices),
                  .choices = param.choices.data(),
                  .control = parameter.control.c_str()};
}

const pxw_filter_info& FilterInfoCache::info_of(const graph::Filter& filter) {
    const std::lock_guard lock(mutex_);
    if (const auto known = entries_.find(&filter); known != entries_.end()) {
        return known->second.info;
    }
    Entry entry; // Moving it leaves its vectors' elements where they are.
    entry.filter = filter.shared_from_this();
    for (const glsl::Input& input : filter.open_inputs()) {
        entry.input_names.push_back(input.name.c_str());
    }
    for (const std::string& file : filter.files_read) {
        entry.files.push_back(file.c_str());
    }
    entry.params.resize(filter.program.parameters.size());
    for (size_t i = 0; i < entry.params.size(); ++i) {
        describe(filter.program.parameters[i], entry.params[i]);
        entry.param_pointers.push_back(&entry.params[i].info);
    }
    for (const glsl::Result& result : filter.program.results) {
        entry.results.push_back({sizeof(pxw_result_info), result.name.c_str(),
                                 result.description.c_str(), result.type.c_str()});
    }
    for (const pxw_result_info& result : entry.results) {
        entry.result_pointers.push_back(&result);
    }
    const auto required_inputs =
        std::ranges::count(filter.open_inputs(), false, &glsl::Input::is_optional);
    entry.info = {.struct_size = sizeof(pxw_filter_info),
                  .name = filter.name.c_str(),
                  .family = filter.family.c_str(),
                  .description = filter.program.description.c_str(),
                  .input_count = count(entry.input_names),
                  .output_count = filter.output_count(),
                  .param_count = count(entry.params),
                  .input_names = entry.input_names.data(),
                  .params = entry.param_pointers.data(),
                  .required_input_count = static_cast<uint32_t>(required_inputs),
                  .result_count = count(entry.results),
                  .results = entry.result_pointers.data(),
                  .gpuimage_class = filter.program.gpuimage_class.c_str(),
                  .file_count = count(entry.files),
                  .files = entry.files.data()};
    return entries_.emplace(&filter, std::move(entry)).first->second.info;
}

void FilterInfoCache::forget_if_loaded(const pxw_filter_info* info) {
    const std::lock_guard lock(mutex_);
    std::erase_if(entries_, [&](const auto& item) {
        return &item.second.info == info && item.first->is_loaded;
    });
}

} // namespace pxw::api
