"""PyTorch, CuPy and JAX on a GPU. Without those, these are skipped."""

import io
import subprocess
import sys

import numpy as np
import pixweld
import pytest
from manual import examples
from PIL import Image
from pixweld import errors

torch = pytest.importorskip("torch")
if not torch.cuda.is_available():
    pytest.skip("PyTorch finds no GPU", allow_module_level=True)


def random_bytes(*shape):
    return torch.randint(0, 256, shape, dtype=torch.uint8, device="cuda")


def host_bytes(graph):
    return sum(graph._engine(0).context.stats()[1:])


VIEWS = {
    "whole": lambda t: t,
    "odd part": lambda t: t[3:-2, 5:-2],
    "channels first": lambda t: t.permute(2, 0, 1).contiguous(),
    "permuted": lambda t: t.permute(2, 0, 1),
    "every other": lambda t: t[::2, ::2],
    "transposed": lambda t: t.transpose(0, 1),
    "batch": lambda t: t.view(8, 8, 96, 3),
    "batch of planes": lambda t: t.view(8, 8, 96, 3).permute(0, 3, 1, 2).contiguous(),
    "batch of parts": lambda t: t.view(8, 8, 96, 3)[:, 1:, 1:],
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_tensor_stays_on_the_gpu(view):
    invert, given = pixweld.Graph("color_invert"), view(random_bytes(64, 96, 3))
    before = host_bytes(invert)
    made = invert(given)
    assert made.is_cuda and torch.equal(made, 255 - given)
    assert host_bytes(invert) == before


@pytest.mark.parametrize("backend", ["auto", "vulkan", "cpu"])
def test_work_is_in_order_with_the_callers_streams(backend):
    lighten = pixweld.Graph("brightness@b", backend=backend)
    streams = [torch.cuda.default_stream(), torch.cuda.Stream(), torch.cuda.Stream()]
    sums = []
    for turn in range(30):
        with torch.cuda.stream(streams[turn // 3 % 3]):
            given = torch.zeros(2, 512, 512, 4, device="cuda")[0 if turn % 2 else slice(None)]
            torch.cuda._sleep(2_000_000)
            given += turn
            sums.append(lighten(given, values={"b.brightness": turn})[..., 0].mean())
            given.zero_()
    torch.cuda.synchronize()
    assert [float(mean) for mean in sums] == [2 * turn for turn in range(30)]


def test_a_call_does_not_wait_for_the_stream():
    invert, given = pixweld.Graph("color_invert"), random_bytes(64, 64, 4)
    for _ in range(3):
        invert(given)
    torch.cuda.synchronize()
    torch.cuda._sleep(1_000_000_000)
    invert(given)
    assert not torch.cuda.current_stream().query()


def test_a_list_of_tensors_is_one_launch():
    pictures = [random_bytes(20 + 7 * i, 90 - 5 * i, 3) for i in range(9)]
    result = pixweld.Graph("color_invert").run(pictures)
    assert len(result.pass_ms) == 1
    assert all(torch.equal(a, 255 - b) for a, b in zip(result.picture, pictures, strict=True))


def test_cupy_on_its_own_stream():
    cupy = pytest.importorskip("cupy")
    with cupy.cuda.Stream(non_blocking=True):
        given = cupy.random.randint(0, 256, (50, 70, 3), cupy.uint8)[::-1]
        made = pixweld.Graph("color_invert")(given)
        assert isinstance(made, cupy.ndarray) and (made == 255 - given).all()


def test_jax_through_dlpack(monkeypatch, noise):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    jax = pytest.importorskip("jax")
    given = noise(50, 70, 3)
    made = pixweld.Graph("color_invert")(jax.numpy.asarray(given))
    assert isinstance(made, jax.Array)
    np.testing.assert_array_equal(made, 255 - given)


def test_tensors_on_the_host_and_gradients():
    given = torch.rand(3, 20, 30)
    made = pixweld.Graph("color_invert", backend="cpu")(given)
    torch.testing.assert_close(made, 1 - given)
    with pytest.raises(errors.FrameError, match="detach"):
        pixweld.Graph()(given.requires_grad_())


def test_jpegs_are_decoded_on_the_gpu(photo):
    files, wanted = [], []
    for index, options in enumerate([{"subsampling": 0}, {}, {"progressive": True}, {}]):
        image = (
            Image.open(photo).resize((301 + 16 * index, 200)).convert("L" if index == 3 else "RGB")
        )
        image.save(file := io.BytesIO(), "JPEG", quality=95, **options)
        files.append(file.getvalue())
        wanted.append(np.asarray(Image.open(file).convert("RGB")).astype(int))
    copy = pixweld.Graph()
    before = host_bytes(copy)
    made = copy(files, to="rgb", like=torch.empty(0, device="cuda"))
    assert host_bytes(copy) == before
    distances = [np.abs(a.cpu().numpy() - b).mean() for a, b in zip(made, wanted, strict=True)]
    print("mean distances from libjpeg:", distances)
    assert max(distances) < 1.5
    with pytest.raises(errors.FileError, match="file 1"):
        copy([files[0], files[1][:3000]], like=made[0])


@pytest.mark.filterwarnings("ignore:.*fork")
def test_data_loader_workers(noise):
    pictures = [noise(20, 30, 3) for _ in range(8)]
    torch.zeros(1, device="cuda")

    def load(backend):
        invert = pixweld.Graph("color_invert", backend=backend)
        options = {"collate_fn": invert, "num_workers": 2, "timeout": 60}
        loader = torch.utils.data.DataLoader(pictures, 4, multiprocessing_context="fork", **options)
        return [picture for batch in loader for picture in batch]

    for backend in ("cpu", "auto"):
        np.testing.assert_array_equal(load(backend), 255 - np.array(pictures))
    with pytest.raises(errors.DeviceError, match="spawn"):
        load("cuda")


def test_the_manuals_examples_run(photo, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(photo.read_bytes())
    blocks = [each.text for each in examples("docs/python.md", "python")]
    script = "\n".join(block for block in blocks if "Video" not in block)
    assert "torch" in script
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
