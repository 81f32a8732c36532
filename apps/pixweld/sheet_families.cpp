#include "errors.h"
#include "nearest_name.h"
#include "sheet_plan.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace cli {

std::vector<SheetSection> plan_families(const pixweld::Context& context, const Options& options) {
    std::map<std::string, std::vector<SheetCell>> families;
    for (const std::string& name : pixweld::list_filters(context.get())) {
        SheetCell cell;
        cell.label = cell.graph_text = name;
        try {
            cell.filter = &pixweld::describe_filter(name, context.get());
        } catch (const pixweld::Error& error) {
            cell.refusal = error.what();
        }
        const char* family = cell.filter != nullptr ? cell.filter->family : "unreadable";
        families[family].push_back(std::move(cell));
    }
    std::vector<std::string> names;
    names.reserve(families.size());
    for (const auto& family : families) {
        names.push_back(family.first);
    }

    std::vector<SheetSection> sections;
    for (const std::string& name :
         options.sheet.families.empty() ? names : options.sheet.families) {
        if (std::ranges::find(names, name) == names.end()) {
            fail_usage(
                "--family: no family is named '{}'; {}", name,
                suggest_name(name, names, fmt::format("there are {}", fmt::join(names, ", "))));
        }
        if (const auto family = families.extract(name)) { // It may have been named twice.
            sections.push_back({name, std::move(family.mapped())});
        }
    }
    return sections;
}

} // namespace cli
