// A grey picture reaches a filter with its one channel in red, green and blue.

bool is_one_channel_input() {
    return (pxw_input_format & PXW_CHANNELS_MASK) == PXW_GRAY;
}
