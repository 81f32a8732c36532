// Changes a parameter between frames, through the C++ wrapper. Nothing is compiled again.
#include <pixweld/pixweld.hpp>

#include <cstring>
#include <iostream>

int main() try {
    const pixweld::Context context;
    pixweld::Graph graph(context, "exposure@light,contrast=1");

    // The device uses these frames where they lie.
    const pixweld::OwnedFrame input = context.allocate(pixweld::Frame(1920, 1080, PXW_BGRA8));
    const pixweld::OwnedFrame output = context.allocate(graph.describe_output(input));
    std::memset(input.planes[0].data, 200, input.planes[0].row_stride * input.height);

    for (int stops = 0; stops > -3; --stops) {
        graph.set("light", "exposure", stops);
        graph.run(input, output);
        std::cout << int{*static_cast<const uint8_t*>(output.planes[0].data)} << ' ';
    }
    std::cout << '\n';
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
