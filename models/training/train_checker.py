"""Tune the checker or the second reader. Needs torch and transformers. See models/README.md."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import cpu
import torch
from lora import DEVICE, Progress, attach, batches, examples_in, padded, save, train, train_for
from transformers import AutoTokenizer, T5ForConditionalGeneration

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("adapter", type=Path)
parser.add_argument("--base", default="google/flan-t5-base")
parser.add_argument("--start", type=Path, help="an adapter to go on from")
parser.add_argument("--mix", type=json.loads, default={"general": 1}, help="the share of each group in an epoch")
parser.add_argument("--hold-out", type=int, help="a fold of the playbooks' contracts to score and not train on")
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--rate", type=float, default=1e-3)
parser.add_argument("--batch-tokens", type=int, default=16_000)
parser.add_argument("--upper", type=int, help="tune only this many upper encoder layers, and cross-attention")
parser.add_argument("--minutes", type=float, help="train by the clock, not by epochs; 0 only scores")
parser.add_argument("--final-rate", type=float, default=0, help="the rate when the minutes are up")
parser.add_argument("--no-score", action="store_true", help="do not score the held-out examples after the minutes")
parser.add_argument("--int8", action="store_true", help="for a CPU without bfloat16 instructions; needs --minutes")
options = parser.parse_args()
takes_shortcuts = options.minutes is not None and DEVICE == "cpu"  # those in cpu.py, which serve labels only
if options.int8 and not takes_shortcuts:
    parser.error("--int8 needs --minutes, and runs only on a CPU")
random.seed(0)
torch.manual_seed(0)

tokenizer = AutoTokenizer.from_pretrained(options.base)
# Dropout is used only in epochs. On a CPU, plain attention goes backwards faster than the fused kind.
model = T5ForConditionalGeneration.from_pretrained(
    options.base, dropout_rate=0.05, attn_implementation="eager" if DEVICE == "cpu" else "sdpa"
)
for block in (*model.encoder.block, *model.decoder.block):
    block.layer[-1].DenseReluDense.act = torch.nn.GELU("tanh")  # the same function in one kernel


def rank_of(name):
    if options.upper:
        upper = name.startswith("encoder") and int(name.split(".")[2]) >= model.config.num_layers - options.upper
        return 16 if upper else 8 if "EncDecAttention" in name else 0
    # One decoder step attends only to itself, so its own queries and keys do nothing.
    idle = name == "lm_head" or (name.startswith("decoder") and name.endswith(("SelfAttention.q", "SelfAttention.k")))
    return 0 if idle else 32 if name.startswith("encoder") else 8


tuned = attach(model, rank_of, options.start, dtype=torch.float32 if options.int8 else torch.bfloat16)
if options.int8:
    cpu.quantise(model.encoder)
elif takes_shortcuts:
    cpu.halve(model)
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


def labelled(logits, batch):
    allowed = torch.tensor([[label in e["target"].split("|") for label in LABELS] for e in batch], device=DEVICE)
    return logits.float().log_softmax(-1), allowed


def run(batch):
    """Log probabilities of the three labels, or the logits and targets of an answer."""
    rows = [example["ids"] for example in batch]
    if takes_shortcuts and batch[0]["kind"] == "read":
        return labelled(cpu.first_logits(model, cpu.encode(model, rows), label_ids), batch)
    ids = padded(rows)
    inputs = {"input_ids": ids, "attention_mask": ids != 0, "use_cache": False}
    if batch[0]["kind"] == "answer":
        targets = padded(tokenizer([example["target"] for example in batch]).input_ids, -100)
        return model(**inputs, labels=targets).logits.float(), targets
    return labelled(model(**inputs, decoder_input_ids=torch.zeros_like(ids[:, :1])).logits[:, 0, label_ids], batch)


def label_losses(output, allowed):
    # A little smoothing: some labels are wrong, and a checker that is never in doubt cannot be calibrated.
    return -(0.98 * output.masked_fill(~allowed, -1e4).logsumexp(-1) + 0.02 * output.mean(-1))


def loss_of(batch):
    output, targets = run(batch)
    if batch[0]["kind"] == "answer":
        return torch.nn.functional.cross_entropy(output.flatten(0, 1), targets.flatten())
    return label_losses(output, targets).mean()


def backward(batch):
    reads, answers = ([example for example in batch if example["kind"] == kind] for kind in ("read", "answer"))
    with torch.autocast(DEVICE, torch.bfloat16, enabled=not options.int8):
        for example in answers:
            (loss_of([example]) / len(batch)).backward()
        if not reads:
            return torch.zeros(0)
        if takes_shortcuts:
            rows = [example["ids"] for example in reads]
            return cpu.backward(model, rows, label_ids, lambda logits: label_losses(*labelled(logits, reads)))
        losses = label_losses(*run(reads))
    losses.mean().backward()
    return losses.detach()


def after_epoch():
    right, scored = defaultdict(list), []
    for batch in batched(held):
        output, targets = run(batch)
        if batch[0]["kind"] == "answer":
            right["answers"] += ((output.argmax(-1) == targets) | (targets < 0)).all(-1).tolist()
            continue
        for example, row in zip(batch, output.exp().tolist(), strict=True):
            right[example["group"]].append(LABELS[row.index(max(row))] in example["target"].split("|"))
            about = {field: example.get(field) for field in ("id", "group", "tests", "target")}
            scored.append(about | {"key": Progress.key(example), "reading": row})
    print({group: round(sum(marks) / len(marks), 4) for group, marks in right.items()}, flush=True)
    options.adapter.with_suffix(".held-out.json").write_text(json.dumps(scored))
    if options.minutes is None:
        save(tuned, options.adapter)


def drawn():
    """A share over 1 repeats a group."""
    return [e for e in pool for _ in range(int(options.mix.get(e["group"], 0) + random.random()))]


if options.minutes is None:
    train(model, tuned, [batched(drawn()) for _ in range(options.epochs)], loss_of, options.rate, after_epoch)
else:
    if options.minutes:
        progress = Progress(options.start)
        stream = progress.stream(pool, options.mix, options.batch_tokens)
        rates = options.rate, options.final_rate
        train_for(options.minutes, tuned, stream, backward, rates, progress, options.adapter)
    if not options.no_score:
        with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16, enabled=not options.int8):
            after_epoch()
