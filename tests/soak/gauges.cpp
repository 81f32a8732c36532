#include "gauges.h"

#include "soak.h"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iomanip>
#include <iostream>

#ifdef __SANITIZE_THREAD__
extern "C" size_t __sanitizer_get_current_allocated_bytes();
#endif

namespace soak {
namespace {

#ifdef __SANITIZE_THREAD__
/// Then the pages and the mappings are mostly the sanitizer's own, and are shown but not judged.
constexpr bool is_sanitized = true;
uint64_t heap_bytes() { return __sanitizer_get_current_allocated_bytes(); }
#else
constexpr bool is_sanitized = false;
uint64_t heap_bytes() {
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
#endif

constexpr size_t reading_count = 20;
constexpr uint64_t kib = 1024;

struct Gauge {
    const char* name;
    uint64_t slack; ///< For what is under way at the moment of a reading.
    bool is_judged = true;
};

constexpr std::array<Gauge, Gauges::count> gauges = {{{"resident KiB", 8 * kib, !is_sanitized},
                                                      {"heap KiB", kib / 2},
                                                      {"device KiB", 64},
                                                      {"mappings", 16, !is_sanitized},
                                                      {"threads", 0},
                                                      {"descriptors", 0}}};

uint64_t entries_in(const char* folder) {
    return std::distance(std::filesystem::directory_iterator(folder), {});
}

Gauges::Reading read_gauges(uint64_t device_bytes) {
    uint64_t pages = 0;
    uint64_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> resident_pages;
    require(resident_pages > 0, "/proc/self/statm cannot be read");
    std::ifstream mappings("/proc/self/maps");
    return {resident_pages * sysconf(_SC_PAGESIZE) / kib,
            heap_bytes() / kib,
            device_bytes / kib,
            static_cast<uint64_t>(std::count(std::istreambuf_iterator(mappings), {}, '\n')),
            entries_in("/proc/self/task"),
            entries_in("/proc/self/fd")};
}

std::ostream& column() { return std::cout << std::setw(13); }

} // namespace

uint64_t threads_and_descriptors() {
    return entries_in("/proc/self/task") + entries_in("/proc/self/fd");
}

Gauges::Gauges(uint64_t total_work) : total_work_(total_work) {
    readings_.reserve(reading_count);
    column() << "done";
    for (const Gauge& gauge : gauges) {
        column() << gauge.name;
    }
    std::cout << '\n';
}

void Gauges::note(uint64_t work_done, uint64_t device_bytes) {
    if (work_done * reading_count < total_work_ * (readings_.size() + 1)) {
        return;
    }
    column() << work_done;
    for (const uint64_t value : readings_.emplace_back(read_gauges(device_bytes))) {
        column() << value;
    }
    std::cout << '\n' << std::flush;
}

void Gauges::require_level() const {
    require(readings_.size() == reading_count, "some readings were missed");
    const auto early = std::span(readings_).first(reading_count / 2);
    const auto late = std::span(readings_).last(reading_count / 4);
    for (size_t i = 0; i < gauges.size(); ++i) {
        // A leak lifts the least of the late readings too, and a passing peak does not.
        const auto value = [i](const Reading& reading) { return reading[i]; };
        const uint64_t before = std::ranges::max(early, {}, value)[i];
        const uint64_t after = std::ranges::min(late, {}, value)[i];
        require(!gauges[i].is_judged || after <= before + gauges[i].slack,
                std::string(gauges[i].name) + " rose from " + std::to_string(before) + " to " +
                    std::to_string(after));
    }
}

} // namespace soak
