// Transfer curves. Negative values are mirrored. BT.709 is taken as a display shows it, by BT.1886.
// Any other tag counts as linear.

vec3 to_linear(vec3 c, int transfer) {
    vec3 m = abs(c);
    if (transfer == PXW_TRANSFER_SRGB) {
        m = mix(pow((m + 0.055) / 1.055, vec3(2.4)), m / 12.92, lessThanEqual(m, vec3(0.04045)));
    } else if (transfer == PXW_TRANSFER_BT709) {
        m = pow(m, vec3(2.4));
    }
    return sign(c) * m;
}

vec3 from_linear(vec3 c, int transfer) {
    vec3 m = abs(c);
    if (transfer == PXW_TRANSFER_SRGB) {
        vec3 curved = 1.055 * pow(m, vec3(1.0 / 2.4)) - 0.055;
        m = mix(curved, m * 12.92, lessThanEqual(m, vec3(0.0031308)));
    } else if (transfer == PXW_TRANSFER_BT709) {
        m = pow(m, vec3(1.0 / 2.4));
    }
    return sign(c) * m;
}

void require_known_transfer(int transfer) {
    bool is_hdr = transfer == PXW_TRANSFER_PQ || transfer == PXW_TRANSFER_HLG;
    pxw_require(!is_hdr);  /// PQ and HLG pictures cannot be converted to another transfer.
}
