#include "document/catalog.h"

#include "../../../src/os/ascii.h"

#include <algorithm>
#include <array>
#include <sstream>

namespace viewer {
namespace {

std::string searchable(std::string text) {
    std::ranges::transform(text, text.begin(),
                           [](char c) { return c == '_' ? ' ' : pxw::os::lower_case(c); });
    return text;
}

bool has_each_word(const std::string& text, const std::string& query) {
    std::istringstream words(query);
    for (std::string word; words >> word;) {
        if (text.find(word) == std::string::npos) {
            return false;
        }
    }
    return true;
}

/// What people choose by eye comes first: looks before tools, and one input before several.
auto place_in_catalog(const CatalogEntry& entry) {
    constexpr std::array<std::string_view, 6> first = {"user", "color",   "stylize",
                                                       "blur", "distort", "edge"};
    return std::tuple(std::ranges::find(first, entry.family()) - first.begin(), entry.family(),
                      entry.info && entry.info->required_input_count > 1, entry.name);
}

} // namespace

std::vector<CatalogEntry> read_catalog(const pixweld::Context& context) {
    std::vector<CatalogEntry> catalog;
    for (const std::string& name : pixweld::list_filters(context.get())) {
        CatalogEntry& entry = catalog.emplace_back();
        entry.name = name;
        try {
            entry.info = describe(context, name);
        } catch (const pixweld::Error& error) {
            entry.error = error.what();
        }
    }
    std::ranges::sort(catalog, {}, place_in_catalog);
    return catalog;
}

std::vector<const CatalogEntry*> search(const std::vector<CatalogEntry>& catalog,
                                        const std::string& query, const std::string& family) {
    const std::string wanted = searchable(query);
    std::multimap<int, const CatalogEntry*> ranked;
    for (const CatalogEntry& entry : catalog) {
        const std::string name = searchable(entry.name);
        const std::string its_family = entry.family();
        if (!family.empty() && family != its_family) {
            continue;
        }
        std::string all = name;
        all.append(" ")
            .append(its_family)
            .append(" ")
            .append(entry.info ? entry.info->description : "");
        if (has_each_word(name, wanted)) {
            ranked.emplace(name == wanted ? 0 : name.starts_with(wanted) ? 1 : 2, &entry);
        } else if (has_each_word(searchable(all), wanted)) {
            ranked.emplace(3, &entry);
        }
    }
    std::vector<const CatalogEntry*> found;
    for (const auto& [rank, entry] : ranked) {
        found.push_back(entry);
    }
    return found;
}

} // namespace viewer
