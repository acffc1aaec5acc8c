"""A space's ranker for pictures as a torch module, from which an ONNX graph can be exported."""

from torch import Tensor, nn

from samekind.arrays import Bools, Floats, widened
from samekind.methods.spaces.parts import KindRows
from samekind.methods.spaces.space import Space


class PictureSpace(nn.Module):
    """Turns pictures' features into the vectors that `Space.embed` gives them.

    `example` is one picture's features, which show the kind that all pictures have. `among` is a mask of the
    domains from which each picture's is inferred.
    """

    def __init__(self, space: Space, example: Floats, among: Bools) -> None:
        super().__init__()
        self._space = space
        self._among = among
        self._width = space.width
        row = space.fuse(widened(example[None], self._width))
        self._kind = int(space.centring.kinds.of(row, space.centring.nearest_domains(row, among))[0])

    def forward(self, features: Tensor) -> Tensor:
        centring = self._space.centring
        features = self._space.fuse(nn.functional.pad(features, (0, self._width - features.shape[1])))
        rows = KindRows(centring, features, centring.nearest_domains(features, self._among), self._kind)
        vectors: Tensor = self._space.ranker.vectors(rows)
        return vectors
