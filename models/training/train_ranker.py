"""Tune the ranker or the comparer. Needs torch and transformers. See models/README.md."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import torch
from lora import DEVICE, Progress, attach, batches, examples_in, padded, save, train, train_for
from transformers import AutoTokenizer, BertForSequenceClassification

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("adapter", type=Path)
parser.add_argument("--base", default="cross-encoder/ms-marco-MiniLM-L6-v2")
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--minutes", type=float, help="train by the clock, not by epochs; 0 only scores")
parser.add_argument("--rate", type=float, default=1e-3)
parser.add_argument("--batch-tokens", type=int, default=60_000)
parser.add_argument("--start", type=Path, help="an adapter to go on from")
parser.add_argument("--mix", type=json.loads, default={"general": 1}, help="the share of each group to use")
options = parser.parse_args()
random.seed(0)
torch.manual_seed(0)

tokenizer = AutoTokenizer.from_pretrained(options.base)
model = BertForSequenceClassification.from_pretrained(options.base, attn_implementation="eager")
tuned = attach(model, lambda name: 32 if ".encoder." in name else 0, options.start, whole="classifier")
SIDE_BY_SIDE = 4 if DEVICE == "cpu" else 256
TELLING = 0.2  # a text with less of a gradient goes back through the model only by chance, and then counts for more


def texts_of(example):
    return [*example["positives"], *example.get("lesser", ()), *example["negatives"]]


examples = [{"group": "general"} | example for example in examples_in(options.examples)]
texts = list({text for example in examples for text in (example["claim"], *texts_of(example))})
ids = dict(zip(texts, tokenizer(texts, add_special_tokens=False).input_ids, strict=True))
for example in examples:
    head = [tokenizer.cls_token_id, *ids[example["claim"]], tokenizer.sep_token_id]
    example["rows"] = [[*head, *ids[text]][:383] + head[-1:] for text in texts_of(example)]
    example.update(size=sum(map(len, example["rows"])), prompt=example["claim"] + texts_of(example)[0])


def logits_of(rows):
    """As in llama.cpp, there is no pooler and every token has type 0. Rows of like length run together."""
    order = torch.tensor([len(row) for row in rows]).argsort()
    packs = (padded([rows[at] for at in pack]) for pack in order.split(SIDE_BY_SIDE))
    first = torch.cat([model.bert(pack, attention_mask=pack != 0).last_hidden_state[:, 0] for pack in packs])
    return model.classifier(first).float()[order.argsort(), 0]


def rows_in(batch):
    return [row for example in batch for row in example["rows"]]


def losses_of(batch, logits):
    # Only one of a claim's positives need bear on it, as the labelled excerpt may span several passages.
    softplus, losses = torch.nn.functional.softplus, []
    for example, own in zip(batch, logits.split([len(example["rows"]) for example in batch]), strict=True):
        if not example["positives"]:
            losses.append(softplus(own).sum() / 2)
            continue
        best = own[: len(example["positives"])].logsumexp(-1)
        alone = softplus(-best) + softplus(own[len(own) - len(example["negatives"]) :]).sum() / 2
        losses.append(own.logsumexp(-1) - best + alone / 2)
    return torch.stack(losses)


def backward(batch):
    rows = rows_in(batch)
    with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16):
        logits = logits_of(rows)
    losses = losses_of(batch, logits.requires_grad_())
    losses.sum().backward()
    chances = (logits.grad.abs() / TELLING).clamp(max=1)
    if drawn := (torch.rand_like(chances) < chances).nonzero()[:, 0].tolist():
        with torch.autocast(DEVICE, torch.bfloat16):
            logits_of([rows[at] for at in drawn]).backward((logits.grad / chances)[drawn] / len(batch))
    return losses.detach()


def after_epoch():
    first = defaultdict(list)
    for example in (example for example in examples if example.get("valid") and example["positives"]):
        first[example["group"]].append(logits_of(example["rows"]).argmax().item() < len(example["positives"]))
    shares = {group: f"{sum(marks)}/{len(marks)}" for group, marks in first.items()}
    print(f"held-out claims whose labelled text comes first: {shares}", flush=True)
    save(tuned, options.adapter)


pool = [example for example in examples if not example.get("valid")]
if options.minutes is None:
    pool = [example for example in pool if random.random() < options.mix.get(example["group"], 0)]
    epochs = [batches(pool, options.batch_tokens) for _ in range(options.epochs)]
    train(
        model,
        tuned,
        epochs,
        lambda batch: losses_of(batch, logits_of(rows_in(batch))).mean(),
        options.rate,
        after_epoch,
    )
else:
    if options.minutes:
        progress = Progress(options.start)
        stream = progress.stream(pool, options.mix, options.batch_tokens)
        train_for(options.minutes, tuned, stream, backward, (options.rate, 0), progress, options.adapter)
    with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16):
        after_epoch()
