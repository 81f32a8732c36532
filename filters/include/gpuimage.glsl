// GPUImage stores every stage in 8 bits. Before a threshold or a large gain, that rounding shows.

vec4 as_gpuimage_stores(vec4 c) {
    return pxw_gpuimage ? floor(clamp(c, 0.0, 1.0) * 255.0 + 0.5) / 255.0 : c;
}

float as_gpuimage_stores(float value) {
    return as_gpuimage_stores(vec4(value)).x;
}

// Where GPUImage's formula gives NaN, it stores 0.
vec4 zero_in_gpuimage(vec4 c, bvec4 is_undefined) {
    return pxw_gpuimage ? mix(c, vec4(0.0), is_undefined) : c;
}
