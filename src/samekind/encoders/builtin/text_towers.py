"""The presets' text towers, which numpy runs in float32 straight from the published weights."""

import html
import string
from pathlib import Path

import ftfy
import numpy as np
from huggingface_hub import try_to_load_from_cache
from tokenizers import Tokenizer

from samekind.arrays import Floats, Ints
from samekind.encoders.builtin import CLIP
from samekind.encoders.builtin.checkpoint import Checkpoint
from samekind.encoders.builtin.transformer import Transformer, linear, open_clip_layers
from samekind.encoders.families.open_clip_files import OPEN_CLIP_SAFETENSORS
from samekind.encoders.weights import Weights

_TOKENIZER = "tokenizer.json"
_WITHOUT_PUNCTUATION = str.maketrans("", "", string.punctuation)


class ClipText:
    """CLIP's text tower. It is causal, so phrases need be padded only to the longest one's length."""

    def __init__(self, folder: Path) -> None:
        self._tower = Checkpoint(folder / OPEN_CLIP_SAFETENSORS)
        self._transformer = Transformer(open_clip_layers(self._tower), "quick gelu", epsilon=1e-5)
        self._tokenizer = _tokenizer(folder, len(self._tower["positional_embedding"]))
        self._tokenizer.enable_padding()
        self._tokenizer.normalizer = None  # `tokenise` cleans a phrase, as open_clip does

    def tokenise(self, texts: list[str]) -> Ints:
        """(phrases, tokens of the longest): open_clip's token ids, padded with zeros."""
        return _ids(self._tokenizer, [" ".join(_repaired(text).split()).lower() for text in texts])

    def embed(self, texts: list[str]) -> Floats:
        ids = self.tokenise(texts)
        tokens = self._transformer.outputs(_embedded(self._tower, ids), causal=True)[-1]
        ends = tokens[np.arange(len(ids)), ids.argmax(axis=1)]  # the end token has the highest id
        normalised = self._transformer.normalised(ends, self._tower.affine("ln_final"))
        return np.asarray(normalised @ self._tower["text_projection"])


class SiglipText:
    """SigLIP 2's text tower, which reads a phrase padded to the full length and pools its last token."""

    def __init__(self, folder: Path) -> None:
        self._tower = Checkpoint(folder / OPEN_CLIP_SAFETENSORS).under("text")
        self._transformer = Transformer(open_clip_layers(self._tower), "tanh gelu", epsilon=1e-6)
        length = len(self._tower["positional_embedding"])
        self._tokenizer = _tokenizer(folder, length)
        self._tokenizer.enable_padding(length=length)

    def tokenise(self, texts: list[str]) -> Ints:
        """(phrases, 64): open_clip's token ids, padded with zeros."""
        bare = [_repaired(text).replace("_", " ").translate(_WITHOUT_PUNCTUATION) for text in texts]
        return _ids(self._tokenizer, [" ".join(text.lower().split()) for text in bare])

    def embed(self, texts: list[str]) -> Floats:
        tokens = _embedded(self._tower, self.tokenise(texts))
        last = self._transformer.outputs(tokens, wanted=[-1])[-1][:, 0]
        normalised = self._transformer.normalised(last, self._tower.affine("ln_final"))
        return np.asarray(linear(normalised, self._tower.affine("text_projection")))


def text_tower(weights: Weights) -> ClipText | SiglipText:
    """The text tower of an encoder that `is_built_in`."""
    folder = _folder_of(weights)
    return ClipText(folder) if weights.revision == CLIP else SiglipText(folder)


def _folder_of(weights: Weights) -> Path:
    """The folder with the tower's two files. `fetch` is the last resort, since it is slow to import."""
    names = (OPEN_CLIP_SAFETENSORS, _TOKENIZER)
    files = [try_to_load_from_cache(weights.name, name, revision=weights.revision) for name in names]
    return Path(str(files[0])).parent if all(isinstance(file, str) for file in files) else weights.fetch()


def _tokenizer(folder: Path, length: int) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
    tokenizer.enable_truncation(length)
    tokenizer.encode_special_tokens = True  # "<|endoftext|>" in a phrase is text like any other
    return tokenizer


def _repaired(text: str) -> str:
    """The text without mojibake and HTML entities, as the towers saw it in training."""
    return html.unescape(html.unescape(ftfy.fix_text(text)))


def _ids(tokenizer: Tokenizer, texts: list[str]) -> Ints:
    return np.array([encoding.ids for encoding in tokenizer.encode_batch(texts)], dtype=np.int64)


def _embedded(tower: Checkpoint, ids: Ints) -> Floats:
    """(phrases, tokens, width): the sum of each token's embedding and its position's."""
    distinct, places = np.unique(ids, return_inverse=True)
    tokens = tower.rows("token_embedding.weight", distinct.tolist())[places.reshape(ids.shape)]
    return np.asarray(tokens + tower["positional_embedding"][: ids.shape[1]])
