#pragma once

#include <string_view>

/// Each target gives any bytes to one parser, and says if it took them. It throws at a fault.
namespace fuzz {

bool graph_text(std::string_view input);
bool graph_json(std::string_view input);
bool color_table(std::string_view input);
bool shader_header(std::string_view input);
bool raw_video(std::string_view input);
bool frame_description(std::string_view input);

struct Target {
    const char* name; ///< Also that of its folder of seeds, and of its dictionary.
    bool (*run)(std::string_view input);
};

inline constexpr Target targets[] = {
    {"graph_text", graph_text},   {"graph_json", graph_json},
    {"color_table", color_table}, {"shader_header", shader_header},
    {"raw_video", raw_video},     {"frame_description", frame_description},
};

} // namespace fuzz
