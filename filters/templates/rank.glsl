/// The median of each channel of premultiplied colour over a square.
/// Internal. Channelwise.
/// Input: source. The picture.
/// Graph: rank_network=$radius:enable=$by_network,
/// Graph: rank_histogram=$radius:enable=$by_histogram,
/// Graph: rank_search=$radius:enable=$by_search

uniform int radius = 1;  /// Pixels on each side. Limits: 0 to 90. Structural.

bool by_network;
bool by_histogram;
bool by_search;

void setup() {
    bool has_256_levels = (pxw_input_format & PXW_SAMPLE_MASK) == PXW_U8 && pxw_input_bounded;
    by_network = radius >= 1 && radius <= 3;
    by_histogram = radius > 3 && has_256_levels;
    by_search = radius > 3 && !has_256_levels;
    pxw_require(has_256_levels || radius <= 31);  /// A side of over 63 needs an 8-bit picture,
                                                  /// and not in linear light.
}
