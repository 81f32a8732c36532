#include "programs.h"

#include "errors.h"

#include <cerrno>
#include <csignal>
#include <system_error>

#ifdef _WIN32
#include "../../src/os/utf8.h"

#include <process.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

namespace cli {
namespace {

std::filesystem::path own_file() {
#if defined(_WIN32)
    constexpr DWORD longest_path = 32768;
    std::wstring name(longest_path, L'\0');
    name.resize(GetModuleFileNameW(nullptr, name.data(), longest_path));
    return name;
#elif defined(__APPLE__)
    uint32_t size = 0;
    _NSGetExecutablePath(nullptr, &size);
    std::vector<char> name(size);
    _NSGetExecutablePath(name.data(), &size);
    return std::filesystem::canonical(name.data());
#else
    return std::filesystem::read_symlink("/proc/self/exe");
#endif
}

/// As argv is: it ends in a null.
template <typename Text> auto argument_vector(std::vector<Text>& words) {
    std::vector<typename Text::pointer> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](Text& word) { return word.data(); });
    return pointers;
}

[[noreturn]] void fail_to_start(const std::filesystem::path& program) {
    const std::string cause = std::generic_category().message(errno);
    fail(PXW_ERROR_FILE, "{}: cannot start: {}", program.string(), cause);
}

#ifdef _WIN32
/// A program gets one line, which its C runtime splits. Backslashes count only before a quote.
std::wstring quoted_for_windows(const std::filesystem::path& argument) {
    std::wstring quoted = L"\"";
    size_t backslashes = 0;
    for (const wchar_t c : argument.native()) {
        quoted.append(c == L'"' ? backslashes + 1 : 0, L'\\').push_back(c);
        backslashes = c == L'\\' ? backslashes + 1 : 0;
    }
    return quoted.append(backslashes, L'\\') + L'"';
}
#endif

} // namespace

#ifdef _WIN32
std::filesystem::path program_beside_this_one(const std::string& name) {
    return own_file().replace_filename(name + ".exe");
}

int hand_over_to(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
    std::vector<std::wstring> words = {quoted_for_windows(program)};
    for (const std::string& argument : arguments) {
        words.push_back(quoted_for_windows(pxw::os::path_of(argument)));
    }
    // The console tells both programs, and it is for the other to decide.
    std::signal(SIGINT, SIG_IGN);
    std::signal(SIGBREAK, SIG_IGN);
    errno = 0;
    const intptr_t status = _wspawnv(_P_WAIT, program.c_str(), argument_vector(words).data());
    if (status == -1 && errno != 0) {
        fail_to_start(program);
    }
    return static_cast<int>(status);
}
#else
std::filesystem::path program_beside_this_one(const std::string& name) {
    return own_file().replace_filename(name);
}

int hand_over_to(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
    std::vector<std::string> words = {program.string()};
    words.insert(words.end(), arguments.begin(), arguments.end());
    execv(program.c_str(), argument_vector(words).data());
    fail_to_start(program);
}
#endif

} // namespace cli
