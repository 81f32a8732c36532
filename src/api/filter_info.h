#pragma once

#include "graph/registry.h"

#include <pixweld/pixweld.h>

namespace pxw::api {

/// Filters' descriptions in the structs of the C interface. Thread-safe.
class FilterInfoCache {
public:
    /// Lives as long as the cache, unless it is forgotten.
    const pxw_filter_info& info_of(const graph::Filter& filter);
    void forget_if_loaded(const pxw_filter_info* info);

private:
    struct Param {
        std::string type;
        std::vector<const char*> choices;
        pxw_param_info info;
    };
    struct Entry {
        graph::FilterPtr filter;
        std::vector<const char*> input_names;
        std::vector<const char*> files;
        std::vector<Param> params;
        std::vector<const pxw_param_info*> param_pointers;
        std::vector<pxw_result_info> results;
        std::vector<const pxw_result_info*> result_pointers;
        pxw_filter_info info;
    };

    static void describe(const glsl::Parameter& parameter, Param& param);

    std::mutex mutex_;
    std::map<const graph::Filter*, Entry> entries_;
};

} // namespace pxw::api
