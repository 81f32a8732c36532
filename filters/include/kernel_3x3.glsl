// Include it after the filter's own parameters.

#include "convolution.glsl"
#include "neighbors.glsl"

// `kernel` is indexed [x][y] from the top left.
vec4 convolved(sampler2D image, ivec2 pixel, mat3 kernel) {
    vec4 c = texelFetch(image, pixel, 0);
    vec3 sum = c.rgb * dot(kernel[0] + kernel[1] + kernel[2], vec3(1.0));
    for (int i = 0; i < 9; ++i) {
        ivec2 at = ivec2(i % 3, i / 3);
        if (i != 4) sum += kernel[at.x][at.y] * difference(c, neighbor(image, pixel, at - 1));
    }
    return vec4(sum, c.a);
}
