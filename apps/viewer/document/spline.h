#pragma once

#include <vector>

namespace viewer {

/// What a parameter with the control "curve" means: the natural cubic spline through its points,
/// which is level beyond them.
class Spline {
public:
    /// Pairs of input and output, in any order. Of those with one input, the last counts.
    explicit Spline(const std::vector<double>& points);

    [[nodiscard]] double at(double x) const;

private:
    struct Knot {
        double x;
        double y;
        double bend = 0; ///< A sixth of the second derivative.
    };
    std::vector<Knot> knots_;
};

} // namespace viewer
