#pragma once

#include "backends/backend.h"

#include <algorithm>

namespace pxw::run {

/// A frame's steps. Refilling it reuses its memory, and two compare equal only if a recording of
/// one serves for the other.
class StepList {
public:
    void restart() {
        count_ = 0;
        identities_.clear();
    }

    /// Gives a step with old contents, for the caller to overwrite.
    template <typename Kind> Kind& add() {
        // When a copy comes or goes, the steps after it keep their memory.
        size_t spare = count_;
        while (spare < steps_.size() && !std::holds_alternative<Kind>(steps_[spare])) {
            ++spare;
        }
        if (spare == steps_.size()) {
            steps_.emplace_back(std::in_place_type<Kind>);
        }
        std::rotate(steps_.data() + count_, steps_.data() + spare, steps_.data() + spare + 1);
        return std::get<Kind>(steps_[count_++]);
    }

    void assign(const StepList& other) {
        restart();
        for (const backend::Step& step : other.steps()) {
            std::visit([&]<typename Kind>(const Kind& same) { add<Kind>() = same; }, step);
        }
        identities_ = other.identities_;
    }

    /// Makes the steps from `first` on come so many times in all.
    void repeat(size_t first, uint32_t times) {
        const size_t length = count_ - first;
        const size_t end = first + length * times;
        steps_.resize(std::max(steps_.size(), end));
        for (; count_ < end; ++count_) {
            steps_[count_] = steps_[count_ - length];
        }
    }

    /// A new buffer or kernel can have a dead one's address, so steps alone cannot tell them apart.
    void depend_on(uint64_t identity) { identities_.push_back(identity); }

    [[nodiscard]] std::span<const backend::Step> steps() const { return {steps_.data(), count_}; }

    bool operator==(const StepList& other) const {
        return identities_ == other.identities_ && count_ == other.count_ &&
               std::equal(steps().begin(), steps().end(), other.steps_.begin());
    }

private:
    std::vector<backend::Step> steps_;
    size_t count_ = 0;
    std::vector<uint64_t> identities_;
};

} // namespace pxw::run
