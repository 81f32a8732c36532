// Running sums of a histogram that lies in the first row of the sampler `counts`.

#include "bins.glsl"

const float any_count = 1e30;

// Gives the sum of the bins from `first` to `last`, and that of all bins. No bin counts for more
// than `most`.
void add_bins(int first, int last, float most, out vec4 part, out vec4 whole) {
    part = vec4(0.0);
    whole = vec4(0.0);
    for (int bin = 0; bin < bin_count; ++bin) {
        vec4 count = min(texelFetch(counts, ivec2(bin, 0), 0), most);
        part += bin >= first && bin <= last ? count : vec4(0.0);
        whole += count;
    }
}

vec4 share_of(vec4 part, vec4 whole) {
    return mix(part / whole, vec4(0.0), equal(whole, vec4(0.0)));
}
