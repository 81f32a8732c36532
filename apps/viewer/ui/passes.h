#pragma once

#include "engine/session.h"
#include "ui/theme.h"

namespace viewer {

/// The passes of the frame that is shown, and how the graph marks them.
class Passes {
public:
    explicit Passes(const Shown* shown);

    static ImU32 ink(size_t pass);
    [[nodiscard]] std::vector<size_t> of(const std::string& node) const;
    /// The pass that these two are fused in.
    [[nodiscard]] std::optional<size_t> shared_by(const std::string& first,
                                                  const std::string& second) const;
    /// A line for each of the node's.
    [[nodiscard]] std::string describe(const std::string& node) const;

    /// The numbers of a node's passes, from the left of `box`.
    void draw_marks(const std::string& node, ImRect box) const;
    /// Each pass with its time. Gives the one under the pointer.
    [[nodiscard]] std::optional<size_t> draw_legend(const ImRect& box) const;

private:
    [[nodiscard]] std::string summary(size_t pass) const;

    std::vector<std::vector<std::string>> nodes_;
    std::vector<double> milliseconds_;
};

} // namespace viewer
