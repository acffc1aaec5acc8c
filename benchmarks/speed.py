"""The whole `samekind fit` command on cached features against cleanlab's fit alone, taking turns.

Then each encoder's time per file, against CLIP ViT-B/32 in a plain loop. Linux only.
"""

import os
import tempfile
import time
from pathlib import Path
from statistics import median

from protocol import Cleanlab, Data, parser, peak_memory

from samekind.encoders import PRESETS, Encoder, find_weights


def timed(work):
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def compare_fits(data, encoder, work):
    trial = data.trial("sym:0.4", seed=1)
    trial.write_manifest(work / "given.csv")
    command = ["fit", work / "given.csv", "-o", work / "library", "--encoder", encoder]
    ours, theirs = [], []
    for _ in range(5):
        seconds, peak = timed(lambda: peak_memory(*command))
        ours.append(seconds)
        theirs.append(timed(Cleanlab(data.features(trial.train), trial, seed=1).fit)[0])
    fit, peer = median(ours), median(theirs)
    print(f"fit {fit:.1f} s, cleanlab {peer:.1f} s: {fit / peer:.2f} times")
    print(f"peak memory of the fit: {peak / 1e9:.2f} GB")


def compare_encoders(paths, names, work):
    import open_clip
    import torch
    from PIL import Image

    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{PRESETS['fast'].fetch()}")
    model.eval()

    def plain_loop(batch):
        with torch.inference_mode():
            model.encode_image(torch.stack([prepare(Image.open(path)) for path in batch]))

    os.environ["SAMEKIND_CACHE"] = str(work)
    contenders = {"plain loop": plain_loop}
    for name in names:
        encoder = Encoder(find_weights(name))
        contenders[name] = lambda batch, encoder=encoder: encoder.encode(encoder.survey(batch), batch)
    seconds = dict.fromkeys(contenders, 0.0)
    for start in range(0, len(paths), 16):
        for name, encode in contenders.items():
            taken, _ = timed(lambda encode=encode, start=start: encode(paths[start : start + 16]))
            seconds[name] += taken * (start > 0)  # the first batch loads the model
    for name, taken in seconds.items():
        print(f"{name}: {(len(paths) - 16) / taken:.1f} files/s, {taken / seconds['plain loop']:.2f} times")


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--encoders", nargs="*", default=list(PRESETS))
    options = arguments.parse_args()
    data = Data(options.truth, options.encoder)
    with tempfile.TemporaryDirectory() as work:
        compare_fits(data, options.encoder, Path(work))
        paths = [item.path for item in data.trial("sym:0", seed=1).train[:112]]
        compare_encoders(paths, options.encoders, Path(work))


if __name__ == "__main__":
    main()
