"""Times each stage of filtering one photograph from file to file, for docs/ray.md."""

import tempfile
from pathlib import Path

import numpy as np
import pixweld
from from_python import report
from workloads import ROOT, WORKLOADS, photograph


def main() -> None:
    rgb = np.ascontiguousarray(photograph(ROOT / "examples/coffee.jpg")[..., :3])
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "photo.jpg")
        report("encode and write a JPEG, one core", lambda: pixweld.write_image(path, rgb))
        file = path.read_bytes()
    print(f"  {len(file) / 1e6:.2f} MB, of {rgb.nbytes / 1e6:.1f} MB of pixels")
    report("decode it, one core", lambda: pixweld.read_image(file))
    has_cuda = any(device.backend == "cuda" and not device.problem for device in pixweld.devices())
    out = np.empty_like(rgb)
    for backend in ("cpu", "cuda") if has_cuda else ("cpu",):
        graph = pixweld.Graph(WORKLOADS["grade"].graph, backend=backend, threads=1)

        def call(graph: pixweld.Graph = graph) -> None:
            graph(rgb, out=out)

        report(f"grade, host to host, one core and {graph.device.name}", call)
        kernels = [sum(graph.run(rgb, out=out).pass_ms) for _ in range(21)]
        print(f"  of which on the device {1000 * np.median(kernels):.1f} us")


if __name__ == "__main__":
    main()
