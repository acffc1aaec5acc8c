import numpy as np
from PIL import Image

import samekind


def test_a_library_of_own_embeddings_is_served_and_says_why_it_takes_no_upload(
    serve, colours, paint, tmp_path
):
    paths = list(colours.glob("*/*.png"))
    embeddings = {path: np.asarray(Image.open(path).resize((2, 2))).ravel() for path in paths}
    samekind.fit(colours, tmp_path / "library", embeddings=embeddings).close()
    api = serve(tmp_path / "library").api
    hits = api.get("search", params={"item": 1, "k": 3}).json()["hits"]
    assert [hit["label"] for hit in hits] == ["blue"] * 3
    answer = api.post("search", files={"file": paint(tmp_path / "new.png", seed=50).read_bytes()})
    assert answer.status_code == 400
    assert "no encoder for a new file" in answer.text
