"""Download SmolLM2 and write it as 8-bit GGUF: convert_model.py DOWNLOAD_FOLDER MODEL_FILE.

scripts/test-model runs this in an environment of its own. llama.cpp's converter would need PyTorch.
"""

import json
import sys
from pathlib import Path

import gguf
import numpy as np
import safetensors
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
FILES = ("config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors")
QUANTISATION = gguf.GGMLQuantizationType.Q8_0


def convert(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, arch="llama")
    add_architecture(writer, config)
    add_tokenizer(writer, folder)
    add_weights(writer, folder, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def add_architecture(writer: gguf.GGUFWriter, config: dict) -> None:
    for key, add in {
        "hidden_size": writer.add_embedding_length,
        "intermediate_size": writer.add_feed_forward_length,
        "max_position_embeddings": writer.add_context_length,
        "num_attention_heads": writer.add_head_count,
        "num_hidden_layers": writer.add_block_count,
        "num_key_value_heads": writer.add_head_count_kv,
        "rms_norm_eps": writer.add_layer_norm_rms_eps,
        "rope_theta": writer.add_rope_freq_base,
    }.items():
        add(config[key])


def add_tokenizer(writer: gguf.GGUFWriter, folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    kinds = [gguf.TokenType.NORMAL] * len(tokens)
    for added in tokenizer["added_tokens"]:
        kinds[added["id"]] = gguf.TokenType.CONTROL
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([tokens[number] for number in range(len(tokens))])
    writer.add_token_types(kinds)
    # The merges, the ids of special tokens and the chat template.
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def add_weights(writer: gguf.GGUFWriter, folder: Path, config: dict) -> None:
    names = gguf.TensorNameMap(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    head_size = config["hidden_size"] // config["num_attention_heads"]
    for source, tensor in sorted(
        safetensors.deserialize((folder / "model.safetensors").read_bytes())
    ):
        if tensor["dtype"] != "BF16":
            sys.exit(f"{MODEL} has changed: {source} is {tensor['dtype']}, not BF16.")
        raw = np.frombuffer(tensor["data"], np.uint8)
        weights = gguf.dequantize(raw, gguf.GGMLQuantizationType.BF16).reshape(tensor["shape"])
        name = names.get_name(source, try_suffixes=[".weight"])
        if name.endswith(("attn_q.weight", "attn_k.weight")):
            weights = weights[rotary_order(len(weights), head_size)]
        if weights.ndim == 1:
            writer.add_tensor(name, weights)
        else:
            writer.add_tensor(name, gguf.quantize(weights, QUANTISATION), raw_dtype=QUANTISATION)


def rotary_order(rows: int, head_size: int) -> list[int]:
    """Rows that rotate together are half a head apart in the download, and adjacent in GGUF."""
    half = head_size // 2
    return [
        row
        for head in range(0, rows, head_size)
        for first in range(head, head + half)
        for row in (first, first + half)
    ]


if __name__ == "__main__":
    download, model_file = map(Path, sys.argv[1:])
    for file in FILES:
        hf_hub_download(MODEL, file, local_dir=download)
    convert(download, model_file)
