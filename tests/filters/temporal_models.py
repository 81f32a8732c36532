"""Filters that remember earlier frames. The registered models give the first frame."""

import numpy as np
from model import centers_of, mix, model

TIE = 1e-9


def running_averages(frames, strength=0.5):
    average = frames[0] * (0, 0, 0, 1)
    return [average := mix(frame, average, strength) for frame in frames]


def change(frame, average):
    return np.dstack([np.abs(frame - average)[..., :3], frame[..., 3]])


def distance(frame, average):
    return np.linalg.norm((frame - average)[..., :3], axis=2)


def motion(frame, average):
    u, v = centers_of(frame)
    moved = distance(frame, average) + TIE >= 0.2
    return moved[..., None] * np.dstack([u, v, np.ones((*u.shape, 2))])


@model({"buffer_size": 3})
def buffer(image, buffer_size=1):
    return image


@model({"filter_strength": 0.8}, premultiplied=True)
def low_pass(image, filter_strength=0.5):
    return running_averages([image], filter_strength)[0]


@model({"filter_strength": 0.8}, premultiplied=True)
def high_pass(image, filter_strength=0.5):
    return change(image, low_pass(image, filter_strength))


@model({"low_pass_filter_strength": 0.3}, premultiplied=True, sets_alpha=True, steps=True)
def motion_detector(image, low_pass_filter_strength=0.5):
    return motion(image, low_pass(image, low_pass_filter_strength))
