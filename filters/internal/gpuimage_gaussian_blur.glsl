/// gaussian_blur, rounded after each of its two passes as GPUImage rounds it.
/// Internal.
/// Input: source. The picture.
/// Graph: gaussian_blur=$blur_radius_in_pixels:horizontal_texel_spacing=0,gpuimage_store,
/// Graph: gaussian_blur=$blur_radius_in_pixels:vertical_texel_spacing=0,gpuimage_store

uniform float blur_radius_in_pixels = 2.0;
