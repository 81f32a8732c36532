// Runs each cell's graph, and says what is worth knowing about its result.
#pragma once

#include "sheet_inputs.h"

namespace cli {

class CellFiller {
public:
    /// `room` is the largest that a cell's picture may be.
    CellFiller(const pixweld::Context& context, SheetInputs& inputs, Size room,
               const Options& options);

    /// Gives it a picture or a refusal. From any thread. Throws only if the device is lost.
    void fill(SheetCell& cell) const;
    /// Those of the inputs, once the others are filled.
    [[nodiscard]] std::vector<SheetCell> input_cells() const;

private:
    struct Outcome {
        FrameBuffer picture;
        pixweld::Ticket ticket;
    };

    void run_cell(SheetCell& cell) const;
    [[nodiscard]] std::vector<pixweld::Frame> inputs_for(const pixweld::Graph& graph,
                                                         const SheetCell& cell) const;
    [[nodiscard]] Outcome run_graph(pixweld::Graph& graph, const pixweld::Frames& inputs) const;
    /// Sets the first parameter that makes a filter show something, and runs it.
    [[nodiscard]] std::optional<Outcome> try_parameters(const pixweld::Frames& inputs,
                                                        SheetCell& cell) const;
    [[nodiscard]] bool is_unchanged(const FrameBuffer& picture) const;
    [[nodiscard]] FrameBuffer fitted(const pixweld::Frame& frame) const;

    const pixweld::Context& context_;
    SheetInputs& inputs_;
    Size room_;
    const Options& options_;
    FrameBuffer original_;
};

} // namespace cli
