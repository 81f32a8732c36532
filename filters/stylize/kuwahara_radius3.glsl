/// `kuwahara` with a radius of 3, and another order among squares that vary equally.
/// GPUImage: GPUImageKuwaharaRadius3Filter.
/// Input: source. The picture.
/// Graph: kuwahara_taps=radius=3:clockwise=false
