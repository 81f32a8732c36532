"""The commands and the kernel of docs/compute.md."""

import numpy as np
from cli_support import ROOT, pixweld
from manual import example
from PIL import Image

PICTURE = np.random.default_rng(0).integers(0, 256, (8, 16, 3), np.uint8)


def run_command(folder, command):
    (folder / "examples").symlink_to(ROOT / "examples")
    Image.fromarray(PICTURE).save(folder / "photo.png")
    pixweld(command.removeprefix("pixweld"), cwd=folder)


def test_a_picture_goes_through_a_compute_shader_and_a_filter(tmp_path):
    run_command(tmp_path, example("docs/compute.md", "tile_mean.comp"))
    tiles = PICTURE.reshape(8, 2, 8, 3).astype(float)
    expected = (tiles - tiles.mean(axis=(0, 2), keepdims=True) + 127.5).clip(0, 255)
    got = np.asarray(Image.open(tmp_path / "out.png"))
    assert got.shape == PICTURE.shape
    assert np.abs(got - expected.reshape(8, 16, 3)).max() <= 0.51


def test_an_array_goes_from_file_to_file(tmp_path):
    numbers = np.random.default_rng(1).normal(0, 1e6, 4096).astype(np.float32)
    numbers.tofile(tmp_path / "x.raw")
    run_command(tmp_path, example("docs/compute.md", "square.comp"))
    np.testing.assert_allclose(np.fromfile(tmp_path / "y.raw", np.float32), numbers**2, rtol=1e-6)


def test_the_opencl_kernel_tints(tmp_path):
    (tmp_path / "tint.cl").write_text(example("docs/compute.md", "kernel void tint"))
    run_command(tmp_path, example("docs/compute.md", "tint.cl"))
    got = np.asarray(Image.open(tmp_path / "out.png"))
    np.testing.assert_array_equal(got, np.round(PICTURE * [0.5, 1, 1]))


def test_an_array_that_is_made_from_a_picture_keeps_its_own_format(tmp_path):
    (tmp_path / "count.comp").write_text(
        """layout(local_size_x = 8, local_size_y = 8) in;
        layout(rgba8) readonly uniform image2D picture;
        buffer Bins { uint bins[256]; };
        void main() {
            float red = imageLoad(picture, ivec2(gl_GlobalInvocationID.xy)).r;
            atomicAdd(bins[int(round(red * 255.0))], 1u);
        }"""
    )
    Image.fromarray(PICTURE).save(tmp_path / "in.png")
    pixweld("run --backend gles -i in.png -f shader=count.comp -o bins.raw", cwd=tmp_path)
    got = np.fromfile(tmp_path / "bins.raw", np.uint32)
    np.testing.assert_array_equal(got, np.bincount(PICTURE[..., 0].ravel(), minlength=256))
