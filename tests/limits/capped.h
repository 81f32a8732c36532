#pragma once

#include "support/api.h"

#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <filesystem>
#include <fstream>

namespace test {

/// A test that may take little more memory and processor time than the process has taken so far.
/// Past the first, calls give PXW_ERROR_MEMORY. Past the second, SIGXCPU ends the program.
class Capped : public testing::Test {
protected:
    static constexpr rlim_t usual_mebibytes = 256;
    static constexpr rlim_t seconds = 5;

    void SetUp() override {
        std::filesystem::create_directory(folder_);
        allow_mebibytes(usual_mebibytes);
        set_cap(RLIMIT_CPU, std::clock() / CLOCKS_PER_SEC + 1 + seconds);
    }

    void TearDown() override {
        set_cap(RLIMIT_AS, RLIM_INFINITY);
        set_cap(RLIMIT_CPU, RLIM_INFINITY);
        std::filesystem::remove_all(folder_);
    }

    static void allow_mebibytes(rlim_t mebibytes) {
        rlim_t pages = 0;
        std::ifstream("/proc/self/statm") >> pages;
        set_cap(RLIMIT_AS, pages * getpagesize() + (mebibytes << 20U));
    }

    /// Gives its path. Zeros, which take no room on the disk, bring it up to `bytes`.
    std::string write(const std::string& name, const std::string& text, size_t bytes = 0) {
        std::ofstream(folder_ / name) << text;
        resize_file(folder_ / name, std::max(bytes, text.size()));
        return folder_ / name;
    }

    pixweld::Graph load(const std::string& text) { return {host, text}; }

    /// Also runs the filters' set-up, for a small picture.
    void plan(const std::string& text) {
        static_cast<void>(load(text).describe_output(pixweld::Frame(4, 4, PXW_RGBA8)));
    }

    /// With one thread, since each takes address space.
    pixweld::Context host{[] {
        pxw_context_desc desc = quiet_desc("reference");
        desc.threads = 1;
        return desc;
    }()};

private:
    static void set_cap(int resource, rlim_t cap) {
        rlimit limit = {};
        getrlimit(resource, &limit);
        limit.rlim_cur = std::min(cap, limit.rlim_max);
        ASSERT_EQ(setrlimit(resource, &limit), 0);
    }

    std::filesystem::path folder_ =
        std::filesystem::temp_directory_path() / ("pixweld-limits-" + std::to_string(getpid()));
};

/// In each copy, a '%' becomes its number, from 0.
inline std::string copies(std::string_view piece, size_t count) {
    std::string text;
    for (size_t i = 0; i < count; ++i) {
        for (const char c : piece) {
            c == '%' ? text += std::to_string(i) : text += c;
        }
    }
    return text;
}

constexpr size_t mebibyte = size_t{1} << 20U;
constexpr const char* copying_filter = "\nvec4 apply(vec4 c) { return c; }\n";

} // namespace test

#define EXPECT_PAST_LIMIT(statement, ...) EXPECT_FAILS(statement, PXW_ERROR_LIMIT, __VA_ARGS__)
