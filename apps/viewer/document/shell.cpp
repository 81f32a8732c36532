#include "document/shell.h"

namespace viewer {
namespace {

std::string shell_word(const std::string& word) {
    constexpr const char* harmless =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+";
    if (!word.empty() && word.find_first_not_of(harmless) == std::string::npos) {
        return word;
    }
    std::string quoted = "'";
    for (const char c : word) {
        // Outside the quotes a backslash means the same to fish as to the others.
        quoted += c == '\'' || c == '\\' ? std::string{'\'', '\\', c, '\''} : std::string(1, c);
    }
    return quoted + "'";
}

} // namespace

std::string shell_line(const std::vector<std::string>& words) {
    std::string line;
    for (const std::string& word : words) {
        line += (line.empty() ? "" : " ") + shell_word(word);
    }
    return line;
}

} // namespace viewer
