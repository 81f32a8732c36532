// The kinds of value that options take.
#pragma once

#include "../../src/os/parse_number.h"
#include "errors.h"
#include "options.h"

#include <CLI/CLI.hpp>

namespace cli {

inline pxw_format parse_format(const std::string& name, const char* option) {
    pxw_format format = 0;
    if (pxw_format_parse(name.c_str(), &format) != PXW_OK) {
        fail_usage("{}: {}", option, pxw_last_error());
    }
    return format;
}

/// An option that takes one value each time, and so leaves the words after it alone.
template <typename T, typename Parse>
CLI::Option* add_repeated(CLI::App& app, const char* name, const char* value_name,
                          std::vector<T>& values, Parse parse, const char* help) {
    const auto store = [&values, parse](const CLI::results_t& texts) {
        std::transform(texts.begin(), texts.end(), std::back_inserter(values), parse);
        return true;
    };
    return app.add_option(name, store, help)->type_name(value_name)->take_all();
}

inline CLI::Option* add_paths(CLI::App& app, const char* name, std::vector<std::string>& paths,
                              const char* help) {
    return add_repeated(app, name, "FILE", paths, std::identity(), help);
}

/// CLI11's own conversion would take 010 for 8.
template <typename T>
CLI::Option* add_number(CLI::App& app, const char* name, T& number, std::type_identity_t<T> most,
                        const char* help) {
    const auto store = [name, &number, most](const CLI::results_t& texts) {
        if (!pxw::os::read_number(texts.front(), number) || number < 1 || number > most) {
            fail_usage("{}: '{}' is not a whole number from 1 to {}", name, texts.front(), most);
        }
        return true;
    };
    return app.add_option(name, store, help)->type_name("N");
}

template <typename T>
CLI::Option* add_choice(CLI::App& app, const char* name, T& chosen,
                        const std::vector<std::pair<std::string, T>>& choices, const char* help) {
    std::string names;
    for (const auto& choice : choices) {
        names += (names.empty() ? "" : "|") + choice.first;
    }
    const auto store = [=, &chosen](const CLI::results_t& texts) {
        for (const auto& choice : choices) {
            if (choice.first == texts.front()) {
                chosen = choice.second;
                return true;
            }
        }
        fail_usage("{}: '{}' is not {}", name, texts.front(), names);
    };
    return app.add_option(name, store, help)->type_name(names);
}

/// --transfer and --primaries.
void add_color_space(CLI::App& app, ColorTags& tags, const char* help);

/// The options that mean nothing to stills are in groups whose names start with this.
constexpr std::string_view video_group = "Video";
void add_video_options(CLI::App& app, VideoOptions& video);

} // namespace cli
