/// Gives the look of an oil painting. Of the four squares that have a pixel as a corner, it takes
/// the mean colour of the one that varies least, which smooths and keeps edges.
/// GPUImage: GPUImageKuwaharaFilter.
/// Input: source. The picture.
/// Graph: kuwahara_taps=$radius:enable=$by_taps, kuwahara_windows=$radius:enable=$by_windows

uniform int radius = 3;  /// How far the squares reach, in pixels.
                         /// Range: 0 to 16. Limits: 0 to 3000. Structural.

bool by_taps;
bool by_windows;

void setup() {
    // GPUImage's steps fall between pixels, so neighbours share no taps.
    pxw_require(!pxw_gpuimage || radius <= 100);  /// With GPUImage's steps, radius is at most 100.
    by_windows = radius > 4 && !pxw_gpuimage;
    by_taps = !by_windows;
}
