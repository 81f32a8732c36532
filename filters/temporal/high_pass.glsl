/// Shows how far each pixel is from its low_pass, so that what stands still fades to black.
/// GPUImage: GPUImageHighPassFilter.
/// Input: source. The picture.
/// Graph: [0]low_pass=$filter_strength[average];[0][average]difference_blend

uniform float filter_strength = 0.5;  /// The share of the past in the running average.
                                      /// Range: 0 to 1.
