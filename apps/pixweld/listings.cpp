// The commands that list what pixweld has.
#include "listings.h"

#include "commands.h"
#include "console.h"
#include "engine.h"
#include "errors.h"
#include "json_output.h"
#include "replace_all.h"
#include "value_text.h"

#include <pixweld/media_video.h>

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace cli {
namespace {

/// As graph text would give it.
std::string default_text(const pxw_param_info& param) {
    std::string text;
    for (const double number : std::span(param.defaults, param.default_count)) {
        text += text.empty() ? "" : "|";
        if (param.choice_count != 0) {
            text += param.choices[static_cast<size_t>(number)];
        } else if (param.type[0] == 'b') {
            text += number != 0 ? "true" : "false";
        } else {
            text += shortest_text(number);
        }
    }
    return param.is_optional != 0 ? "null" : text;
}

std::string describe(const pxw_param_info& param) {
    std::string facts = param.type;
    if (param.choice_count != 0) {
        facts = fmt::format("{}", fmt::join(std::span(param.choices, param.choice_count), " or "));
    } else if (param.type[0] != 'b' && std::isfinite(param.range_max - param.range_min)) {
        facts += fmt::format(", usually {} to {}", shortest_text(param.range_min),
                             shortest_text(param.range_max));
    }
    std::string text = fmt::format("  {}={}  ({})\n", param.name, default_text(param), facts);
    return *param.description == '\0' ? text : fmt::format("{}      {}\n", text, param.description);
}

std::string inputs_text(const pxw_filter_info& filter) {
    const std::string most = counted(filter.input_count, "input");
    return filter.required_input_count == filter.input_count
               ? most
               : fmt::format("{} to {}", filter.required_input_count, most);
}

std::string describe(const pxw_filter_info& filter) {
    std::string text =
        fmt::format("{} ({})\n{}\n\n{}{}{}; {}\n", filter.name, filter.family, filter.description,
                    inputs_text(filter), filter.input_count != 0 ? ": " : "",
                    fmt::join(std::span(filter.input_names, filter.input_count), ", "),
                    counted(filter.output_count, "output"));
    text += filter.param_count != 0 ? "\nParameters, in order, with their defaults:\n" : "";
    for (const pxw_param_info* param : std::span(filter.params, filter.param_count)) {
        text += describe(*param);
    }
    text += filter.result_count != 0 ? "\nResults:\n" : "";
    for (const pxw_result_info* result : std::span(filter.results, filter.result_count)) {
        text +=
            fmt::format("  {}  ({})\n      {}\n", result->name, result->type, result->description);
    }
    return text;
}

std::string list_by_family(const std::vector<const pxw_filter_info*>& filters) {
    size_t width = 0;
    for (const pxw_filter_info* filter : filters) {
        width = std::max(width, std::string_view(filter->name).size());
    }
    std::map<std::string, std::string> families;
    for (const pxw_filter_info* filter : filters) {
        families[filter->family] +=
            fmt::format("  {:{}}  {}\n", filter->name, width, first_sentence(filter->description));
    }
    std::string text;
    for (const auto& [family, lines] : families) {
        text += fmt::format("{}:\n{}\n", family, lines);
    }
    return text + "'pixweld filters NAME' shows a filter's parameters. shader=file=PATH runs a "
                  "filter of your own,\nand lut=file=PATH applies a colour table.";
}

} // namespace

std::string_view first_sentence(std::string_view text) {
    const size_t end = std::min(text.find(". "), text.find(".\n"));
    return end == std::string_view::npos ? text : text.substr(0, end + 1);
}

void filters_command(const Options& options) {
    const bool all = options.filter_name.empty();
    std::vector<const pxw_filter_info*> filters;
    const pixweld::Context context = open_context_for_filters(options);
    for (const std::string& name :
         all ? pixweld::list_filters(context.get()) : std::vector{options.filter_name}) {
        try {
            filters.push_back(&pixweld::describe_filter(name, context.get()));
        } catch (const pixweld::Error& error) {
            if (!all) {
                throw;
            }
            report_warning(error.what());
        }
    }
    print(options.form == PXW_FORM_JSON ? filters_json(filters)
          : all                         ? list_by_family(filters)
                                        : describe(*filters.front()));
}

void devices_command(const Options& options) {
    const std::vector<pixweld::Device> devices = pixweld::list_devices();
    if (options.form == PXW_FORM_JSON) {
        print(devices_json(devices));
        return;
    }
    for (const pixweld::Device& device : devices) {
        print(device.problem.empty()
                  ? fmt::format("{:10} {}: {} ({}{}{})", device.backend, device.index, device.name,
                                kind_name(device.kind), device.driver.empty() ? "" : ", ",
                                device.driver)
                  : fmt::format("{:10} missing: {}", device.backend, device.problem));
        if (!device.limits.empty()) {
            print(fmt::format("{:10}    {}", "", device.limits));
        }
    }
}

void cameras_command() {
    std::string text;
    const auto add = [](const pxw_camera_info* camera, void* list) {
        std::string entry =
            fmt::format("{}  {}\n{}", camera->location, camera->description, camera->modes);
        entry.erase(entry.find_last_not_of(" \n") + 1);
        *static_cast<std::string*>(list) += replace_all(entry, "\n", "\n    ") + "\n";
    };
    pixweld::check(pxw_camera_list(add, &text));
    print(text.empty() ? "No camera was found." : text);
}

} // namespace cli
