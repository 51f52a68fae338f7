"""Tune the provision reader. Needs torch and transformers, and uses a GPU if there is one. See models/README.md."""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import torch
from lora import DEVICE, attach, batches, examples_in, load, padded, save, train
from transformers import AutoTokenizer, BertModel

from verify_tui.inference.prompts import HEADS, MAX_TAGGED_TOKENS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("adapter", type=Path)
parser.add_argument("--base", default="sentence-transformers/all-MiniLM-L12-v2")
parser.add_argument("--start", type=Path, help="an adapter to go on from")
parser.add_argument("--epochs", type=int, default=6)
parser.add_argument("--rate", type=float, default=1e-3)
parser.add_argument("--float32", action="store_true", help="for a CPU without bfloat16 instructions")
options = parser.parse_args()
random.seed(0)
torch.manual_seed(0)

tokenizer = AutoTokenizer.from_pretrained(options.base)
# Dropout takes a third of the time on a CPU.
model = BertModel.from_pretrained(options.base, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
dtype = torch.float32 if options.float32 else torch.bfloat16
tuned = attach(model, lambda name: 32 if name.startswith("encoder.") else 0, dtype=dtype)
heads = torch.nn.ModuleDict({name: torch.nn.Linear(model.config.hidden_size, len(HEADS[name])) for name in HEADS})
tuned |= dict(heads.to(DEVICE).named_parameters("head"))
load(tuned, options.start)

examples = examples_in(options.examples)
for example in examples:  # `targets` holds, by head, each (token, label)
    encoded = tokenizer(example["words"], is_split_into_words=True, truncation=True, max_length=MAX_TAGGED_TOKENS)
    ids = encoded.input_ids
    starts = {word: token for token, word in reversed(list(enumerate(encoded.word_ids()))) if word is not None}
    targets = {
        head: [(token, HEADS[head].index(labels[word])) for word, token in starts.items()]
        for head, labels in example["labels"].items()
    } | ({"intent": [(0, HEADS["intent"].index(example["intent"]))]} if "intent" in example else {})
    example.update(ids=ids, size=len(ids), targets=targets)


def outputs(batch):
    """For each head that the batch has labels for: its name, its logits and those labels."""
    rows = padded([example["ids"] for example in batch])
    vectors = model(rows, attention_mask=rows != 0).last_hidden_state
    # The place before the first word stands for the whole text, and holds the mean of its tokens.
    means = (vectors * (rows != 0)[..., None]).sum(1, keepdim=True) / (rows != 0).sum(1)[:, None, None]
    vectors = torch.cat([means, vectors[:, 1:]], 1)
    for name, head in heads.items():
        if found := [(row, *one) for row, example in enumerate(batch) for one in example["targets"].get(name, ())]:
            row, token, labels = torch.tensor(found, device=DEVICE).T
            yield name, head(vectors[row, token]).float(), labels


def loss_of(batch):
    # Summed, so that a head with two examples in a batch does not count as much as one with twenty.
    def loss(name, logits, labels):
        rare = {"role": [1, 3] + [1] * 6, "figure": [1, 4]}.get(name)
        weight = rare and torch.tensor(rare, dtype=torch.float32, device=DEVICE)
        total = torch.nn.functional.cross_entropy(logits, labels, weight, reduction="sum", label_smoothing=0.02)
        return total * (1 if name == "intent" else 0.12)

    return sum(loss(*output) for output in outputs(batch)) / 16


def after_epoch():
    right = defaultdict(list)
    for batch in batches([example for example in examples if example["valid"]], 2_000):
        for name, logits, labels in outputs(batch):
            best = logits.argmax(-1)
            right[name] += (best == labels)[(best > 0) | (labels > 0) | (name == "intent")].tolist()
    print({name: round(sum(marks) / len(marks), 3) for name, marks in right.items()}, flush=True)
    save(tuned, options.adapter)


pool = [example for example in examples if not example["valid"]]
# Short requests would otherwise fill a few large batches, and get too few updates.
epochs = [
    [part for batch in batches(pool, 640) for part in (batch[at : at + 20] for at in range(0, len(batch), 20))]
    for _ in range(options.epochs)
]
train(model, tuned, epochs, loss_of, options.rate, after_epoch)
