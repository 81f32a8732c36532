#pragma once

#include "document/filter_infos.h"

namespace viewer {

struct CatalogEntry {
    std::string name;
    FilterInfo info; ///< Null for a user's filter that has an error.
    std::string error;

    [[nodiscard]] std::string family() const { return info ? info->family : "user"; }
};

/// Every filter of the context, by family. It takes a while the first time.
std::vector<CatalogEntry> read_catalog(const pixweld::Context& context);

/// Those whose name, family or description has each word of the query; the best first. An empty
/// family stands for all.
std::vector<const CatalogEntry*> search(const std::vector<CatalogEntry>& catalog,
                                        const std::string& query, const std::string& family);

} // namespace viewer
