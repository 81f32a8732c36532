#include "input_shapes.h"

#include "errors.h"

#include <algorithm>

namespace cli {
namespace {

pixweld::Frame upright_shape(pixweld::Frame frame) {
    if (frame.orientation >= 5) {
        std::swap(frame.width, frame.height);
    }
    frame.orientation = 1;
    frame.planes[0] = {};
    return frame;
}

} // namespace

std::vector<Image> read_samples(const Options& options) {
    std::vector<Image> samples;
    samples.reserve(options.inputs.size());
    for (const std::string& path : options.inputs) {
        samples.push_back(read_image(path, options, options.command == Command::Explain));
    }

    return samples;
}

std::vector<pixweld::Frame> input_shapes(const pixweld::Graph& graph,
                                         const std::vector<Image>& samples,
                                         const Options& options) {
    const size_t most = graph.input_count();
    const size_t given = std::max({samples.size(), options.sizes.size(), options.formats.size()});
    // One --size is let pass for a graph with no input, since scripts give it to every graph.
    if (samples.size() > most || given > std::max<size_t>(most, 1)) {
        fail_usage("the graph takes {}, but -i, --size or --format is given more often",
                   counted(most, "input"));
    }
    const size_t count = std::clamp<size_t>(given, graph.required_input_count(), most);
    if (count > 0 && samples.empty() && options.sizes.empty()) {
        fail_usage("the size of the input is needed: give --size WxH, or -i FILE");
    }
    std::vector<pixweld::Frame> shapes(count, pixweld::Frame(0, 0, PXW_RGBA8));
    for (size_t i = 0; i < count; ++i) {
        pixweld::Frame& shape = shapes[i];
        if (!samples.empty()) {
            shape = upright_shape(input_frame(value_for(samples, i), options));
        }
        if (!options.sizes.empty()) {
            shape.width = value_for(options.sizes, i).width;
            shape.height = value_for(options.sizes, i).height;
        }
        if (!options.formats.empty()) {
            shape.format = value_for(options.formats, i);
        }
        if (options.raw_alpha) {
            shape.alpha = PXW_ALPHA_RAW;
        }
    }
    return shapes;
}

} // namespace cli
