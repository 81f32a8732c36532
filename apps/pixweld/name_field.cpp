#include "name_field.h"

#include "errors.h"
#include "places.h"
#include "replace_all.h"

#include <algorithm>

namespace cli {
namespace {

constexpr std::string_view name_field = "{name}";

} // namespace

std::string with_name_of(const std::string& input, const std::string& output) {
    if (input.empty() && output.find(name_field) != std::string::npos) {
        fail_usage("-o {}: {{name}} needs one file as the first input", output);
    }
    return replace_all(output, name_field, std::filesystem::path(input).stem().string());
}

void check_output_fields(const Options& options) {
    constexpr const char* letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_";
    if (options.results && options.results->find(name_field) != std::string::npos) {
        fail_usage("--results is one file for the whole run, and takes no {{name}}");
    }
    for (const std::string& output : options.outputs) {
        for (size_t at = output.find('{'); at != std::string::npos; at = output.find('{', at + 1)) {
            const size_t end = std::min(output.find_first_not_of(letters, at + 1), output.size());
            const std::string field = output.substr(at, end + 1 - at);
            const auto has_field = [&](const std::string& path) {
                return path.find(field) != std::string::npos;
            };
            if (output[end] == '}' && end > at + 1 && field != name_field &&
                !file_exists(output.substr(0, output.find_first_of("/\\", end))) &&
                std::ranges::none_of(options.inputs, has_field) &&
                std::ranges::none_of(options.files, has_field)) {
                fail_usage("-o {}: {} means nothing; the only field is {{name}}", output, field);
            }
        }
    }
}

} // namespace cli
