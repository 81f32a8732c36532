/// The first step of a large `window`, after van Herk, and Gil and Werman. The windows of a block
/// of `taps` pixels all hold one pixel, the pivot. A window's head runs up to the pivot and its
/// tail is the rest, so each is its neighbour's with one more pixel. Nothing is subtracted, so a
/// huge value leaves no error outside the windows that hold it. The outputs are the statistic of
/// each pixel's head and of its tail.
/// Internal. Alpha: any. Channelwise. Fills.

#include "window.glsl"

// For a small window this pass stays in the plan, idle, so that a new size compiles nothing.
ivec2 output_size() {
    return by_blocks ? pxw_input_size : ivec2(1);
}

// Lines by blocks.
ivec2 work_size() {
    ivec2 lines_by_length = vertical ? pxw_input_size : pxw_input_size.yx;
    return by_blocks ? (lines_by_length - 1) / ivec2(1, taps) + 1 : ivec2(0);
}

void scatter(ivec2 worker) {
    ivec2 onward = with_along_axis(ivec2(0), 1);
    ivec2 start = with_along_axis(worker.xx, worker.y * taps);
    ivec2 end = start + (taps - 1) * onward;
    ivec2 pivot = end + first * onward;
    vec4 head = axis_tap(source, pivot, 0);
    vec4 tail = statistic == mean ? vec4(0.0) : head;
    pxw_put(0, end, head);
    pxw_put(1, start, tail);
    for (int i = 1; i < taps; ++i) {
        head = joined(head, axis_tap(source, pivot, -i));
        tail = joined(tail, axis_tap(source, pivot, i));
        pxw_put(0, end - i * onward, finished(head, i + 1));
        pxw_put(1, start + i * onward, finished(tail, i));
    }
}
