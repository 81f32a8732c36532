/// Reorders or repeats channels, alpha included. 0 names the input's red, 1 its green, 2 its blue
/// and 3 its alpha.

uniform int red = 0;    /// The channel that becomes red. Range: 0 to 3. Limits: 0 to 3.
uniform int green = 1;  /// The channel that becomes green. Range: 0 to 3. Limits: 0 to 3.
uniform int blue = 2;   /// The channel that becomes blue. Range: 0 to 3. Limits: 0 to 3.
uniform int alpha = 3;  /// The channel that becomes alpha. Range: 0 to 3. Limits: 0 to 3.

vec4 apply(vec4 c) {
    return vec4(c[red], c[green], c[blue], c[alpha]);
}
