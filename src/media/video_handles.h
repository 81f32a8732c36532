// What the C interfaces of sources and of sinks share.
#pragma once

#include "api_checks.h"
#include "byte_io.h"
#include "locations.h"

struct pxw_source {
    pxw::media::SourceSettings settings;
    std::unique_ptr<pxw::media::ByteInput> input = {};
    std::unique_ptr<pxw::media::Source> source = {};
    bool has_run = false;
};

namespace pxw::media {

inline void check_seconds(double seconds, const char* name) {
    constexpr double most = 1e9;
    if (!(seconds >= 0 && seconds <= most)) {
        fail(PXW_ERROR_ARGUMENT, "`{}` is {}, not from 0 to 10^9 seconds", name, seconds);
    }
}

inline void check_ratio(pxw_fraction ratio, const char* name) {
    const auto fits = [](int64_t part) { return part > 0 && part <= INT32_MAX; };
    if ((ratio.numerator != 0 || ratio.denominator != 0) &&
        !(fits(ratio.numerator) && fits(ratio.denominator))) {
        fail(PXW_ERROR_ARGUMENT, "`{}` is {}/{}; both must be from 1 to 2^31 - 1", name,
             ratio.numerator, ratio.denominator);
    }
}

template <typename Desc> Settings<Desc> read_settings(const Desc* given) {
    require(given, "desc");
    Desc desc = read_struct(given, "desc");
    require(desc.location, "location");
    check_seconds(desc.timeout, "timeout");
    check_seconds(desc.reconnect, "reconnect");
    check_ratio(desc.frame_rate, "frame_rate");
    if (desc.format != 0) {
        pixweld::describe_format(desc.format);
    }
    constexpr double default_timeout = 10;
    desc.timeout = desc.timeout > 0 ? desc.timeout : default_timeout;
    Settings<Desc> settings = {desc, kind_of_location(desc.location), desc.location,
                               pixweld::detail::or_empty(desc.container)};
    // It would get round all that guards a file.
    if (settings.kind == LocationKind::Url && is_local_url(settings.location)) {
        fail(PXW_ERROR_UNSUPPORTED, "{}: a URL cannot name a local file; give the path",
             desc.location);
    }
    for (uint32_t i = 0; i < desc.option_count; ++i) {
        require(desc.options, "options");
        require(desc.options[i], "options[i]");
        const std::string_view option = desc.options[i];
        const size_t equals = option.find('=');
        if (equals == 0 || equals == std::string_view::npos) {
            fail(PXW_ERROR_PARAMETER, "{}: the option '{}' is not KEY=VALUE", desc.location,
                 option);
        }
        settings.options.emplace_back(option.substr(0, equals), option.substr(equals + 1));
    }
    return settings;
}

} // namespace pxw::media
