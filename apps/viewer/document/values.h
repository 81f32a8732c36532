#pragma once

#include <pixweld/pixweld.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Parameters' values, which the viewer keeps as graph text spells them.
namespace viewer {

using Numbers = std::vector<double>;

/// Nothing for keyframes, for another node's result, and for text that the parameter cannot hold.
std::optional<Numbers> parse_numbers(const pxw_param_info& param, std::string_view text);
std::string spell_numbers(const pxw_param_info& param, const Numbers& numbers);
std::string default_text(const pxw_param_info& param);
/// A multiple of `step`, within the limits.
double settle_number(const pxw_param_info& param, double number, double step);

/// The node of a value such as "@find.corners", or else nothing.
std::string driver_of(std::string_view text);

bool is_boolean(const pxw_param_info& param);
bool is_whole(const pxw_param_info& param);
bool is_list(const pxw_param_info& param);

/// The keys that every node has.
const pxw_param_info& enable_key();
const pxw_param_info& enable_branch_key();
const pxw_param_info& amount_key();

/// Looks among those keys too. Null if there is none.
const pxw_param_info* find_param(const pxw_filter_info& filter, std::string_view key);

} // namespace viewer
