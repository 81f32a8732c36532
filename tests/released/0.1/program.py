import numpy as np
import pixweld

source = np.full((2, 5, 3), (0, 100, 250), np.uint8)
graph = pixweld.Graph("brightness=0.1,color_invert", backend="reference")
graph.set("brightness", brightness=0.2)
assert (graph(source) == (204, 104, 0)).all()
assert pixweld.Graph(graph.json, backend="reference").text == graph.text

pixweld.write_image("a.png", graph.run(source).picture)
inverted = pixweld.Graph(pixweld.Chain().color_invert(), backend="reference")
assert (inverted(np.asarray(pixweld.read_image("a.png"))) == (51, 151, 255)).all()
