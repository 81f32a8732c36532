#include "document/spline.h"

#include <algorithm>
#include <map>

namespace viewer {

Spline::Spline(const std::vector<double>& points) {
    std::map<double, double> sorted;
    for (size_t i = 0; i + 1 < points.size(); i += 2) {
        sorted[points[i]] = points[i + 1];
    }
    for (const auto& [x, y] : sorted) {
        knots_.push_back({x, y});
    }
    // The Thomas algorithm.
    std::vector<double> coupling(knots_.size());
    for (size_t i = 1; i + 1 < knots_.size(); ++i) {
        const double before = knots_[i].x - knots_[i - 1].x;
        const double after = knots_[i + 1].x - knots_[i].x;
        const double pivot = 2 * (before + after) - before * coupling[i - 1];
        const double kink =
            (knots_[i + 1].y - knots_[i].y) / after - (knots_[i].y - knots_[i - 1].y) / before;
        coupling[i] = after / pivot;
        knots_[i].bend = (kink - before * knots_[i - 1].bend) / pivot;
    }
    for (size_t i = knots_.size(); i > 2; --i) {
        knots_[i - 2].bend -= coupling[i - 2] * knots_[i - 1].bend;
    }
}

double Spline::at(double x) const {
    const auto right = std::ranges::upper_bound(knots_, x, {}, &Knot::x);
    if (right == knots_.begin() || right == knots_.end()) {
        return knots_.empty() ? x : right == knots_.end() ? knots_.back().y : right->y;
    }
    const Knot& left = right[-1];
    const double width = right->x - left.x;
    const double t = (x - left.x) / width;
    const double sag = t * (1 - t) * width * width * (left.bend * (2 - t) + right->bend * (1 + t));
    return left.y + t * (right->y - left.y) - sag;
}

} // namespace viewer
