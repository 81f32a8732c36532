/// Removes specks and keeps edges: each channel, alpha included, takes its median over a square.
/// Channelwise.
/// Input: source. The picture.
/// Graph: rank=$radius

uniform int kernel_size = 5;  /// The square's side. An even one counts as one more. Over 63 needs
                              /// an 8-bit picture. Range: 1 to 15. Limits: 1 to 181. Structural.

int radius;

void setup() {
    radius = kernel_size / 2;
}
