"""The encoder as `transformers` runs it on PyTorch, which are no dependencies of ours.

It takes each essay's sentences as JSON, and answers with its time and their vectors.
"""

import json
import sys
import time

import torch
from transformers import AutoModel, AutoTokenizer


def main() -> None:
    repository, revision, layers, essays = json.load(sys.stdin)
    tokenizer = AutoTokenizer.from_pretrained(repository, revision=revision)
    model = AutoModel.from_pretrained(
        repository, revision=revision, num_hidden_layers=layers, add_pooling_layer=False
    ).eval()

    def by_sentence(sentences):
        return model(**tokenizer(sentences, padding=True, return_tensors="pt"))

    def as_one_text(sentences):
        pieces = tokenizer(" ".join(sentences), return_tensors="pt", verbose=False)["input_ids"]
        return [model(part) for part in pieces.split(512, dim=1)]

    seconds = {}
    with torch.inference_mode():
        for way in (by_sentence, as_one_text):
            way(essays[0])
            start = time.perf_counter()
            for sentences in essays:
                way(sentences)
            seconds[way.__name__] = time.perf_counter() - start
        vectors = [by_sentence([each])[0][0, 1:-1].mean(dim=0).tolist() for each in essays[0]]
    json.dump({"seconds": seconds, "vectors": vectors}, sys.stdout)


if __name__ == "__main__":
    main()
