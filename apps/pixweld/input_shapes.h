#pragma once

#include "image_files.h"

namespace cli {

/// For `explain` and `bench`: the files of -i, which may be fewer than the graph's inputs.
std::vector<Image> read_samples(const Options& options);

/// The inputs, upright and without pixels, as --size and --format say. Where they say nothing, as
/// `samples` are, and else in rgba8.
std::vector<pixweld::Frame> input_shapes(const pixweld::Graph& graph,
                                         const std::vector<Image>& samples, const Options& options);

} // namespace cli
