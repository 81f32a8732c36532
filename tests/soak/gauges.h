#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace soak {

/// What the process holds, read and printed at even steps of some work.
class Gauges {
public:
    static constexpr size_t count = 6;
    using Reading = std::array<uint64_t, count>;

    explicit Gauges(uint64_t total_work);

    /// Takes a reading if one is due.
    void note(uint64_t work_done, uint64_t device_bytes);
    /// Throws if the last quarter of the readings lies above the first half.
    void require_level() const;

private:
    uint64_t total_work_;
    std::vector<Reading> readings_;
};

uint64_t threads_and_descriptors();

} // namespace soak
