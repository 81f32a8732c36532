/// Makes SDR, with BT.709's transfer and primaries, of a PQ or HLG picture. Others pass unchanged.
/// A colour outside the gamut loses saturation and keeps its luminance. Then BT.2390's curve rolls
/// off the highest channel and the other two follow, so that hues hold. Untagged primaries are
/// BT.2020's.

#include "primaries.glsl"
#include "transfer.glsl"

uniform float source_peak;  /// The brightest light, in nits; for HLG, that of the display it is
                            /// rendered for. If unset, it is the frame's content light level, else
                            /// its mastering display's peak, else 1000.
                            /// Range: 400 to 10000. Limits: 1 to 10000.
uniform bool source_peak_is_set;
uniform float target_peak = 203.0;  /// The light, in nits, that becomes white. Lower is brighter.
                                    /// Range: 100 to 400. Limits: 50 to 10000.

// BT.2100's constants.
const float pq_m1 = 2610.0 / 16384.0, pq_m2 = 2523.0 / 32.0;
const float pq_c2 = 2413.0 / 128.0, pq_c3 = 2392.0 / 128.0, pq_c1 = pq_c3 - pq_c2 + 1.0;
const float pq_nits = 10000.0;
const float hlg_a = 0.17883277, hlg_b = 0.28466892, hlg_c = 0.55991073;

float peak;
float hlg_gamma;
float peak_signal;  // In PQ, as is the knee.
float knee;
float knee_nits;

bool is_hdr() {
    return pxw_input_transfer == PXW_TRANSFER_PQ || pxw_input_transfer == PXW_TRANSFER_HLG;
}

float nits_of_pq(float signal) {
    float root = pow(signal, 1.0 / pq_m2);
    return pq_nits * pow(max(root - pq_c1, 0.0) / (pq_c2 - pq_c3 * root), 1.0 / pq_m1);
}

float pq_of_nits(float nits) {
    float power = pow(nits / pq_nits, pq_m1);
    return pow((pq_c1 + pq_c2 * power) / (1.0 + pq_c3 * power), pq_m2);
}

void setup() {
    peak = pxw_input_peak > 0.0 ? clamp(pxw_input_peak, 1.0, pq_nits) : 1000.0;
    if (source_peak_is_set) peak = source_peak;
    float stops = log2(peak / 1000.0);
    bool is_usual = peak >= 400.0 && peak <= 2000.0;
    hlg_gamma = is_usual ? 1.2 + 0.42 * stops / log2(10.0) : 1.2 * pow(1.111, stops);
    peak_signal = pq_of_nits(peak);
    knee = 1.5 * pq_of_nits(target_peak) - 0.5 * peak_signal;
    knee_nits = target_peak < peak ? nits_of_pq(knee) : target_peak;
}

int output_transfer() {
    return is_hdr() ? PXW_TRANSFER_BT709 : 0;
}

int output_primaries() {
    return is_hdr() ? PXW_PRIMARIES_BT709 : 0;
}

float luminance(vec3 light, int primaries) {
    return (to_xyz(primaries) * light).y;
}

vec3 displayed_nits(vec3 signal, int primaries) {
    if (pxw_input_transfer == PXW_TRANSFER_PQ) {
        return vec3(nits_of_pq(signal.r), nits_of_pq(signal.g), nits_of_pq(signal.b));
    }
    vec3 scene = mix((exp((signal - hlg_c) / hlg_a) + hlg_b) / 12.0, signal * signal / 3.0,
                     lessThanEqual(signal, vec3(0.5)));
    return scene * (peak * pow(max(luminance(scene, primaries), 1e-12), hlg_gamma - 1.0));
}

vec3 within_gamut(vec3 light) {
    float lowest = min(min(light.r, light.g), light.b);
    float grey = luminance(light, PXW_PRIMARIES_BT709);
    return lowest < 0.0 ? (light - lowest) * (grey / (grey - lowest)) : light;
}

// With the knee where BT.2390 puts it, its Hermite spline is this cubic.
float rolled_off(float nits) {
    if (nits <= knee_nits) return nits;
    if (nits >= peak || target_peak >= peak) return target_peak;
    float left = (peak_signal - pq_of_nits(nits)) / (peak_signal - knee);
    return nits_of_pq(knee + (1.0 - left * left * left) * ((peak_signal - knee) / 3.0));
}

vec4 apply(vec4 c) {
    if (!is_hdr()) return c;
    int primaries = pxw_input_primaries != 0 ? pxw_input_primaries : PXW_PRIMARIES_BT2020;
    vec3 light = displayed_nits(clamp(c.rgb, 0.0, 1.0), primaries);
    if (primaries != PXW_PRIMARIES_BT709) {
        light = within_gamut(change_of_primaries(primaries, PXW_PRIMARIES_BT709) * light);
    }
    float highest = max(max(light.r, light.g), max(light.b, 1e-12));
    light *= rolled_off(highest) / (highest * target_peak);
    return vec4(from_linear(min(light, 1.0), PXW_TRANSFER_BT709), c.a);
}
