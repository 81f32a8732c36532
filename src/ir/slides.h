#pragma once

#include "ir/analysis.h"

#include <map>

namespace pxw::ir {

/// A counted loop that reads pixels. If it has taps, it walks along a row or a column: what one
/// pixel reads in a round, its neighbour reads a round later, so it can be read and unpacked once.
struct Slide {
    /// A value that comes from a Fetch, and depends on the pixel's place along the axis and on the
    /// counter only through their sum or their difference.
    struct Tap {
        Value value;
        bool is_sum;
    };

    uint32_t axis = 0;
    Value counter = no_value; ///< The While compares it with a value from before the loop.
    std::vector<Tap> taps;    ///< Those that the rest of the loop uses.
    /// The taps are sums and fit a Quad, and the loop is in no other.
    bool can_be_staged = false;
    bool is_short = false; ///< So a round is mostly a wait for its read.
};

/// By their Loops. All pixels run one with taps alike.
using Slides = std::map<Value, Slide>;

Slides find_slides(const Function& body, const Structure& structure);

} // namespace pxw::ir
