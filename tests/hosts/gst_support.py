"""Lays out frames as GStreamer does, and drives the element one buffer at a time."""

import gi
import numpy as np

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # noqa: E402

Gst.init(None)


def video_caps(gst_format="RGBA", size=(4, 4), more=""):
    return f"video/x-raw,format={gst_format},width={size[0]},height={size[1]},framerate=25/1{more}"


def flat(level, size=(4, 4)):
    return bytes([level, level, level, 255]) * (size[0] * size[1])


def plane_rows(gst_format, size):
    """For each plane, where its rows start in a buffer and how many of their bytes count."""
    info = GstVideo.VideoInfo.new()
    info.set_format(GstVideo.VideoFormat.from_string(gst_format), *size)
    layout = info.finfo
    planes = []
    for plane in range(layout.n_planes):
        last = max(i for i in range(layout.n_components) if layout.plane[i] == plane)
        width = -(-size[0] >> layout.w_sub[last]) * layout.pixel_stride[last]
        height = -(-size[1] >> layout.h_sub[last])
        planes.append((info.offset[plane] + info.stride[plane] * np.arange(height), width))
    return planes, info.size


def pixel_places(gst_format, size):
    """The places in a buffer of the bytes of a frame with no padding, and the buffer's size."""
    planes, total = plane_rows(gst_format, size)
    return np.concatenate([(rows[:, None] + np.arange(n)).ravel() for rows, n in planes]), total


def padded(frames, gst_format, size):
    places, total = pixel_places(gst_format, size)
    frames = np.frombuffer(frames, np.uint8).reshape(-1, len(places))
    buffers = np.full((len(frames), total), 0xEE, np.uint8)
    buffers[:, places] = frames
    return buffers.tobytes()


def unpadded(buffers, gst_format, size):
    places, total = pixel_places(gst_format, size)
    return np.frombuffer(buffers, np.uint8).reshape(-1, total)[:, places].tobytes()


def bytes_of(sample):
    return sample.get_buffer().extract_dup(0, sample.get_buffer().get_size())


def field(sample, name):
    return sample.get_caps().get_structure(0).get_value(name)


def complaints_of(line):
    """The warnings and the first error of a pipeline that must fail.

    gst-launch 1.22 would hang whenever the error comes before its loop has started.
    """
    pipeline = Gst.parse_launch(line)
    bus, kinds = pipeline.get_bus(), Gst.MessageType
    pipeline.set_state(Gst.State.PLAYING)
    complaints = []
    try:
        while True:
            message = bus.timed_pop_filtered(
                30 * Gst.SECOND, kinds.WARNING | kinds.ERROR | kinds.EOS
            )
            assert message is not None and message.type != kinds.EOS, complaints
            if message.type == kinds.ERROR:
                return "\n".join([*complaints, message.parse_error()[0].message])
            complaints.append(message.parse_warning()[0].message)
    finally:
        pipeline.set_state(Gst.State.NULL)


class Player:
    def __init__(self, graph, caps=None, then="", backend="reference"):
        self.pipeline = Gst.parse_launch(
            f"appsrc name=source format=time ! pixweld name=filter backend={backend} ! "
            f"{then + ' !' if then else ''} appsink name=sink sync=false async=false"
        )
        self.source, self.filter, self.sink = map(
            self.pipeline.get_by_name, ["source", "filter", "sink"]
        )
        self.filter.props.graph = graph
        self.set_caps(caps or video_caps())
        self.count = 0

    def __enter__(self):
        self.pipeline.set_state(Gst.State.PLAYING)
        return self

    def __exit__(self, *_):
        error = self.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
        self.pipeline.set_state(Gst.State.NULL)
        assert error is None, error.parse_error()

    def set_caps(self, caps):
        self.source.props.caps = Gst.Caps.from_string(caps)

    def push(self, data, flags=0):
        buffer = data if isinstance(data, Gst.Buffer) else Gst.Buffer.new_wrapped(bytes(data))
        buffer.pts = self.count * Gst.SECOND // 25
        buffer.mini_object.flags |= int(flags)
        self.count += 1
        self.source.emit("push-buffer", buffer)

    def step(self, data, flags=0):
        self.push(data, flags)
        sample = self.sink.emit("try-pull-sample", 30 * Gst.SECOND)
        assert sample is not None
        return sample

    def level(self, level):
        """The red that comes of a flat grey."""
        return bytes_of(self.step(flat(level)))[0]

    def message(self, kind, seconds=0):
        return self.pipeline.get_bus().timed_pop_filtered(seconds * Gst.SECOND, kind)

    def warning(self):
        return self.message(Gst.MessageType.WARNING).parse_warning()[0].message
