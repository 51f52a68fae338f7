"""Tune the ranker. Needs torch and transformers, and uses a GPU if there is one. See models/README.md."""

import argparse
import json
import random
from pathlib import Path

import torch
from lora import DEVICE, attach, batches, examples_in, padded, save, train
from transformers import AutoTokenizer, BertForSequenceClassification

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("adapter", type=Path)
parser.add_argument("--base", default="cross-encoder/ms-marco-MiniLM-L6-v2")
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--batch-tokens", type=int, default=60_000)
parser.add_argument("--start", help="an adapter to go on from")
parser.add_argument("--mix", type=json.loads, default={"general": 1}, help="the share of each group to use")
options = parser.parse_args()
random.seed(0)
torch.manual_seed(0)

tokenizer = AutoTokenizer.from_pretrained(options.base)
model = BertForSequenceClassification.from_pretrained(options.base)
tuned = attach(model, lambda name: 32 if ".encoder." in name else 0, options.start, whole="classifier")

examples = [e for e in examples_in(options.examples) if random.random() < options.mix.get(e.get("group", "general"), 0)]
texts = list(
    {text for example in examples for text in (example["claim"], *example["positives"], *example["negatives"])}
)
ids = dict(zip(texts, tokenizer(texts, add_special_tokens=False).input_ids, strict=True))
for example in examples:
    head = [tokenizer.cls_token_id, *ids[example["claim"]], tokenizer.sep_token_id]
    example["rows"] = [[*head, *ids[t]][:383] + head[-1:] for t in example["positives"] + example["negatives"]]
    example["size"] = len(example["rows"]) * max(map(len, example["rows"]))


def scores_of(batch):
    """One row of logits for each claim. As in llama.cpp, there is no pooler and every token has type 0."""
    rows = padded([row for example in batch for row in example["rows"]])
    logits = model.classifier(model.bert(rows, attention_mask=rows != 0).last_hidden_state[:, 0]).float()[:, 0]
    split = logits.split([len(example["rows"]) for example in batch])
    table = torch.nn.utils.rnn.pad_sequence(split, batch_first=True, padding_value=-1e4)
    counts = torch.tensor([len(example["positives"]) for example in batch], device=DEVICE)
    return table, torch.arange(table.shape[1], device=DEVICE) < counts[:, None]


def loss_of(batch):
    # Only one of a claim's positives need bear on it, as the labelled excerpt may span several passages.
    table, positive = scores_of(batch)
    best = table.masked_fill(~positive, -1e4).logsumexp(-1)
    softplus = torch.nn.functional.softplus
    alone = softplus(-best) + softplus(table.masked_fill(positive, -1e4)).sum(-1) / 2
    return (table.logsumexp(-1) - best + alone / 2).mean()


def after_epoch():
    first = []
    for batch in batches([example for example in examples if example.get("valid")], options.batch_tokens):
        table, positive = scores_of(batch)
        first += positive.gather(1, table.argmax(-1, keepdim=True))[:, 0].tolist()
    print(f"the labelled passage comes first for {sum(first) / len(first):.1%} of held-out claims", flush=True)
    save(tuned, options.adapter)


pool = [example for example in examples if not example.get("valid")]
train(model, tuned, [batches(pool, options.batch_tokens) for _ in range(options.epochs)], loss_of, 1e-3, after_epoch)
