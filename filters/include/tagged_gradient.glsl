// A gradient as one float: its size, with its axis in the lowest three bits.

const uint axis_bits = 7u;
const uint no_axis = 0u, across_axis = 1u, down_axis = 2u, falling_axis = 3u, rising_axis = 4u;
