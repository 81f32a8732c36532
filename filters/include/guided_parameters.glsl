// The parameters of both guided filters.

uniform int box_size = 10;  /// The side of the squares that are fitted, in units of 8 pixels.
                            /// Range: 1 to 32. Limits: 1 to 1000. Structural.
uniform float eps = 1e-6;   /// Detail in the guide whose variance is well under this is ignored.
                            /// Range: 1e-6 to 0.1. Limits: 1e-12 to 1e12.
