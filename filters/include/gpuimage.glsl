// GPUImage stores every stage in 8 bits. Before a threshold or a large gain, that rounding shows.

vec4 as_gpuimage_stores(vec4 c) {
    return pxw_gpuimage ? floor(clamp(c, 0.0, 1.0) * 255.0 + 0.5) / 255.0 : c;
}

float as_gpuimage_stores(float value) {
    return as_gpuimage_stores(vec4(value)).x;
}
