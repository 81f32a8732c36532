// fmt is compiled here alone: the library then loads without it, and other files need only its
// light header, <fmt/core.h>.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

namespace pxw {

// Taking their addresses makes the compiler emit the functions that <fmt/core.h> calls.
std::string (*fmt_vformat)(fmt::string_view, fmt::format_args) = &fmt::vformat;
void (*fmt_assert_fail)(const char*, int, const char*) = &fmt::detail::assert_fail;

} // namespace pxw
