"""Tune the checker. Needs torch and transformers, and uses a GPU if there is one. See models/README.md."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import torch
from lora import DEVICE, attach, batches, examples_in, padded, save, train
from transformers import AutoTokenizer, T5ForConditionalGeneration

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("adapter", type=Path)
parser.add_argument("--base", default="google/flan-t5-base")
parser.add_argument("--start", help="an adapter to go on from")
parser.add_argument("--mix", type=json.loads, default={"general": 1}, help="the share of each group in an epoch")
parser.add_argument("--hold-out", type=int, help="a fold of the playbooks' contracts to score and not train on")
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--rate", type=float, default=1e-3)
parser.add_argument("--batch-tokens", type=int, default=16_000)
options = parser.parse_args()
random.seed(0)
torch.manual_seed(0)

tokenizer = AutoTokenizer.from_pretrained(options.base)
model = T5ForConditionalGeneration.from_pretrained(options.base, dropout_rate=0.05)
for block in (*model.encoder.block, *model.decoder.block):
    block.layer[-1].DenseReluDense.act = torch.nn.GELU("tanh")  # the same function in one kernel


def rank_of(name):
    # One decoder step attends only to itself, so its own queries and keys do nothing.
    idle = name == "lm_head" or (name.startswith("decoder") and name.endswith(("SelfAttention.q", "SelfAttention.k")))
    return 0 if idle else 32 if name.startswith("encoder") else 8


tuned = attach(model, rank_of, options.start)
LABELS = ["yes", "no", "maybe"]
label_ids = torch.tensor([tokenizer(label).input_ids[0] for label in LABELS], device=DEVICE)

examples = examples_in(options.examples)
for example, ids in zip(examples, tokenizer([example["prompt"] for example in examples]).input_ids, strict=True):
    example.update(ids=ids, size=len(ids))
examples = [example for example in examples if example["size"] <= 640]
held = [e for e in examples if e.get("valid") or ("id" in e and e["fold"] == options.hold_out)]
pool = [e for e in examples if not (e.get("valid") or e.get("score_only")) and e.get("fold", -1) != options.hold_out]


def batched(chosen):
    kinds = ([example for example in chosen if example["kind"] == kind] for kind in ("read", "answer"))
    return [batch for kind in kinds for batch in batches(kind, options.batch_tokens)]


def run(batch):
    """Log probabilities of the three labels, or the logits and targets of an answer."""
    ids = padded([example["ids"] for example in batch])
    inputs = {"input_ids": ids, "attention_mask": ids != 0, "use_cache": False}
    if batch[0]["kind"] == "answer":
        targets = padded(tokenizer([example["target"] for example in batch]).input_ids, -100)
        return model(**inputs, labels=targets).logits.float(), targets
    logits = model(**inputs, decoder_input_ids=torch.zeros_like(ids[:, :1])).logits[:, 0, label_ids]
    allowed = torch.tensor([[label in e["target"].split("|") for label in LABELS] for e in batch], device=DEVICE)
    return logits.float().log_softmax(-1), allowed


def loss_of(batch):
    output, targets = run(batch)
    if batch[0]["kind"] == "answer":
        return torch.nn.functional.cross_entropy(output.flatten(0, 1), targets.flatten())
    # A little smoothing: some labels are wrong, and a checker that is never in doubt cannot be calibrated.
    return -(0.98 * output.masked_fill(~targets, -1e4).logsumexp(-1) + 0.02 * output.mean(-1)).mean()


def after_epoch():
    right, scored = defaultdict(list), []
    for batch in batched(held):
        output, targets = run(batch)
        if batch[0]["kind"] == "answer":
            right["answers"] += ((output.argmax(-1) == targets) | (targets < 0)).all(-1).tolist()
            continue
        for example, row in zip(batch, output.exp().tolist(), strict=True):
            right[example["group"]].append(LABELS[row.index(max(row))] in example["target"].split("|"))
            scored.append(
                {"id": example.get("id"), "group": example["group"], "target": example["target"], "reading": row}
            )
    print({group: round(sum(marks) / len(marks), 4) for group, marks in right.items()}, flush=True)
    options.adapter.with_suffix(".held-out.json").write_text(json.dumps(scored))
    save(tuned, options.adapter)


def drawn():
    """A share over 1 repeats a group."""
    return [e for e in pool for _ in range(int(options.mix.get(e["group"], 0) + random.random()))]


epochs = [batched(drawn()) for _ in range(options.epochs)]
train(model, tuned, epochs, loss_of, options.rate, after_epoch)
