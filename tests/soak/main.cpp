// Runs pixweld for a long time, checks every frame, and fails if memory or handles keep growing.
#include "soak.h"

#include <malloc.h>

#include <algorithm>
#include <iostream>

int main(int count, char** arguments) try {
    const std::vector<std::string> words(arguments + 1, arguments + count);
    const uint64_t frames = words.size() > 1 ? std::strtoull(words[1].c_str(), nullptr, 10) : 0;
    const std::vector<std::pair<std::string, std::function<void(const std::string&)>>> parts = {
        {"crowd", [&](const std::string& backend) { soak::run_crowd(backend, frames); }},
        {"filters", soak::switch_filters},
        {"kernels", soak::compile_new_kernels},
        {"contexts", soak::open_contexts}};
    const auto is_wanted = [&](const auto& part) {
        return words.size() == 2 || (words.size() == 3 && words[2] == part.first);
    };
    constexpr uint64_t enough_to_settle = 10'000;
    if (frames < enough_to_settle || std::ranges::none_of(parts, is_wanted)) {
        std::cerr << "usage: pixweld-soak BACKEND FRAMES [crowd|filters|kernels|contexts]\n"
                     "FRAMES, at least 10000, are shared among the crowd's threads.\n";
        return 2;
    }
    // Has malloc fill its blocks. Those that a driver barely uses would else turn resident by and
    // by.
    mallopt(M_PERTURB, 0xA5);
    std::cout << words[0] << " on " << soak::open(words[0]).device().name << '\n';
    for (const auto& part : parts) {
        if (is_wanted(part)) {
            std::cout << '\n' << part.first << '\n';
            part.second(words[0]);
        }
    }
    std::cout << "\npassed\n";
    return 0;
} catch (const std::exception& error) {
    std::cerr << "pixweld-soak: " << error.what() << '\n';
    return 1;
}
