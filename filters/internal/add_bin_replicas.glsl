/// The second pass of `count_bins`.
/// Internal. Data. Fills.

#include "bin_quantity.glsl"

uniform sampler2D replicas;  /// The histograms side by side, and a row for each replica. Table.

ivec2 output_size() {
    return ivec2(bin_count, 2);
}

ivec2 work_size() {
    return ivec2(bin_count, 1);
}

uint count_at(int bin, int histogram, int replica) {
    if (histogram >= histograms_of(quantity)) return 0u;
    return uint(texelFetch(replicas, ivec2(bin + histogram * bin_count, replica), 0).r);
}

void scatter(ivec2 worker) {
    uvec4 counts = uvec4(0u);
    for (int y = 0; y < pxw_input_size.y; ++y) {
        counts += uvec4(count_at(worker.x, 0, y), count_at(worker.x, 1, y),
                        count_at(worker.x, 2, y), count_at(worker.x, 3, y));
    }
    if (quantity <= of_blue) {
        counts = counts.r * uvec4(equal(ivec4(0, 1, 2, 3), ivec4(quantity)));
    } else if (histograms_of(quantity) == 1) {
        counts.rgb = counts.rrr;
    }
    // By bits, since drivers take a conversion to float and back for no change.
    uvec4 rest = counts & ((uvec4(1u) << max(findMSB(counts) - 23, 0)) - 1u);
    pxw_put(worker, vec4(counts - rest));
    pxw_put(ivec2(worker.x, 1), vec4(rest));
}
