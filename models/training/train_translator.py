"""Tune the translator. Needs torch and transformers. See models/README.md."""

import argparse
import random
from collections import defaultdict
from pathlib import Path

import cpu
import torch
from lora import DEVICE, Progress, attach, batches, examples_in, padded, train_for
from transformers import AutoTokenizer, T5ForConditionalGeneration

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("examples", type=Path)
parser.add_argument("adapter", type=Path)
parser.add_argument("--base", default="google/flan-t5-small")
parser.add_argument("--start", type=Path, help="an adapter to go on from")
parser.add_argument("--minutes", type=float, required=True, help="0 only scores")
parser.add_argument("--rate", type=float, default=2e-3)
parser.add_argument("--final-rate", type=float, default=0)
parser.add_argument("--batch-tokens", type=int, default=1_100)
parser.add_argument("--guess", type=Path, help="sentences with queries, as TSV, to add this adapter's guesses to")
options = parser.parse_args()
random.seed()

tokenizer = AutoTokenizer.from_pretrained(options.base)
model = T5ForConditionalGeneration.from_pretrained(options.base, attn_implementation="eager")
for block in (*model.encoder.block, *model.decoder.block):
    block.layer[-1].DenseReluDense.act = torch.nn.GELU("tanh")  # the same function in one kernel
tuned = attach(model, lambda name: 0 if name == "lm_head" else 32, options.start)
cpu.halve(model)

examples = examples_in(options.examples)
texts = list({example[side] for example in examples for side in ("prompt", "target")})
ids = dict(zip(texts, tokenizer(texts).input_ids, strict=True))
for example in examples:
    example["size"] = len(ids[example["prompt"]]) + len(ids[example["target"]])
QUERY_WORDS = torch.tensor(list({token for e in examples if "*" not in e["target"] for token in ids[e["target"]]}))


def scored(batch):
    """Logits and targets. Only the query's words, the batch's and a sample of the rest compete, to save time."""
    prompts, targets = (padded([ids[example[side]] for example in batch]) for side in ("prompt", "target"))
    targets = targets[:, : int((targets != 0).sum(1).max())]
    written = torch.nn.functional.pad(targets[:, :-1], (1, 0))
    encoded = model.encoder(prompts, attention_mask=prompts != 0).last_hidden_state
    hidden = model.decoder(written, encoder_hidden_states=encoded, encoder_attention_mask=prompts != 0, use_cache=False)
    others = torch.cat([QUERY_WORDS, torch.randint(len(tokenizer), (1_500,))]).to(DEVICE)
    rivals = torch.cat([others, prompts.flatten(), targets.flatten()]).unique()
    logits = hidden.last_hidden_state @ model.lm_head.weight[rivals].T
    return logits.float(), torch.searchsorted(rivals, targets.contiguous()).masked_fill(targets == 0, -100)


def backward(batch):
    with torch.autocast(DEVICE, torch.bfloat16):
        logits, targets = scored(batch)
    loss = torch.nn.functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="sum") / len(batch)
    loss.backward()
    return loss.detach()[None]


def stream(pool):
    while True:
        epoch = batches(pool, options.batch_tokens)
        yield from random.sample(epoch, len(epoch))


if options.minutes:
    pool, rates = [e for e in examples if not e["valid"]], (options.rate, options.final_rate)
    train_for(options.minutes, tuned, stream(pool), backward, rates, Progress(None), options.adapter)
if options.guess:
    rows = sorted(
        (line.split("\t")[:2] for line in options.guess.read_text().splitlines()), key=lambda row: len(row[0])
    )
    with options.guess.open("w") as file, torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16):
        for at in range(0, len(rows), 128):
            prompts = tokenizer([row[0] for row in rows[at : at + 128]], padding=True, return_tensors="pt").to(DEVICE)
            guesses = tokenizer.batch_decode(model.generate(**prompts, max_new_tokens=26), skip_special_tokens=True)
            file.writelines("\t".join([*row, guess]) + "\n" for row, guess in zip(rows[at:], guesses, strict=False))
right = defaultdict(list)
with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16):
    for batch in batches([example for example in examples if example["valid"]], options.batch_tokens):
        logits, targets = scored(batch)
        for example, mark in zip(batch, ((logits.argmax(-1) == targets) | (targets < 0)).all(1).tolist(), strict=True):
            right[example["group"]].append(mark)
            right["all"].append(mark)
print("held-out queries that are exactly right:", {group: f"{sum(own)}/{len(own)}" for group, own in right.items()})
