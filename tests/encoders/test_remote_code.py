"""A model's own code is never run, and nobody is asked whether it may be."""

import json

import open_clip
import pytest
from safetensors.torch import save_file
from transformers import CLIPConfig, CLIPImageProcessor, CLIPModel, CLIPProcessor, CLIPTokenizer

from samekind import InputError
from samekind.encoders import Encoder, find_weights
from samekind.encoders.families import transformers_model

VISION = {"image_size": 32, "layers": 3, "width": 64, "patch_size": 16}
TEXT = {"context_length": 8, "vocab_size": 16, "width": 16, "heads": 1, "layers": 1}


@pytest.fixture
def model(tmp_path, monkeypatch):
    """Write a tiny open_clip model whose tokenizer and text tower are in a module that leaves a mark."""
    questions = []
    monkeypatch.setattr("builtins.input", lambda question: questions.append(question) or "y")
    monkeypatch.setattr("transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "modules"))

    def model(**text):
        files = {
            "open_clip_config.json": {
                "model_cfg": {"embed_dim": 8, "vision_cfg": VISION, "text_cfg": TEXT | text}
            },
            "tokenizer_config.json": {"auto_map": {"AutoTokenizer": ["own.Own", None]}},
            "config.json": {"model_type": "own", "auto_map": {"AutoConfig": "own.Own"}},
        }
        for name, content in files.items():
            (tmp_path / name).write_text(json.dumps(content))
        (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
        save_file(open_clip.CLIP(8, VISION, TEXT).state_dict(), tmp_path / "open_clip_model.safetensors")
        return Encoder(find_weights(str(tmp_path)), runtime="torch")

    yield model
    assert questions == []
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("options", [{}, {"trust_remote_code": True}])
def test_a_tokenizer_s_own_code_is_refused(model, options):
    with pytest.raises(InputError, match="needs code of its own"):
        model(hf_tokenizer_name="own", tokenizer_kwargs=options).encode_text_uncached(["a chair"])


def test_a_text_tower_s_own_code_is_refused(model, tmp_path):
    with pytest.raises(InputError, match="needs code of its own"):
        model(hf_model_name=str(tmp_path)).pipeline.load()


def test_a_kernel_that_a_config_names_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 3, "num_attention_heads": 1}
    CLIPModel(CLIPConfig(text_config=sizes, vision_config=sizes)).save_pretrained(tmp_path)
    tokenizer = CLIPTokenizer(vocab={"<|startoftext|>": 0, "<|endoftext|>": 1}, merges=[])
    CLIPProcessor(CLIPImageProcessor(), tokenizer).save_pretrained(tmp_path)
    config = json.loads((tmp_path / "config.json").read_text()) | {"attn_implementation": "someone/kernel"}
    (tmp_path / "config.json").write_text(json.dumps(config))
    vision = transformers_model.load(tmp_path).tower[0]
    assert vision.config._attn_implementation == "sdpa"
