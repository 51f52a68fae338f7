"""Low-rank tuning, saved in the form that the app's converter merges."""

import json
import lzma
import os
import random
import time
import zlib
from collections import Counter

import torch
from safetensors.torch import load_file, save_file

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
# On a CPU each length of input compiles kernels of its own, and the default cache is too small to keep them.
os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "30000")


class LowRank(torch.nn.Module):
    def __init__(self, layer, rank):
        super().__init__()
        self.down = torch.nn.Parameter(torch.randn(rank, layer.in_features) * (3 * layer.in_features) ** -0.5)
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, rank))

    def add_to(self, layer, inputs, output):
        change = torch.addmm(output.flatten(0, -2), inputs[0].flatten(0, -2) @ self.down.T, self.up.T)
        return change.view_as(output)


def attach(model, rank_of, start=None, whole=None, dtype=torch.bfloat16):
    """Freeze the model and give each linear layer its factors. Returns them by the names they are saved under."""
    model.requires_grad_(False)
    tuned = {}
    for name, layer in list(model.named_modules()):
        if isinstance(layer, torch.nn.Linear) and rank_of(name):
            layer.to(dtype)
            layer.factors = factors = LowRank(layer, rank_of(name))
            layer.register_forward_hook(factors.add_to)
            tuned |= {f"{name}.weight.down": factors.down, f"{name}.weight.up": factors.up}
    if whole:  # this layer is tuned in full
        tuned |= dict(model.get_submodule(whole).requires_grad_(True).named_parameters(whole))
    load(tuned, start)
    model.to(DEVICE)
    return tuned


def load(tuned, path):
    for name, tensor in load_file(path).items() if path else ():
        tuned[name].data.copy_(tensor)


def save(tuned, path):
    save_file({name: tensor.detach().half().cpu().contiguous() for name, tensor in tuned.items()}, path)


def examples_in(path):
    with lzma.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def padded(rows, fill=0):
    width = -(-max(map(len, rows)) // 8) * 8
    return torch.tensor([row + [fill] * (width - len(row)) for row in rows], device=DEVICE)


def batches(examples, tokens):
    """Examples of like length together, in batches of about this many tokens."""
    found = [[]]
    for example in sorted(examples, key=lambda example: example["size"] * random.uniform(0.93, 1.07)):
        if found[-1] and (len(found[-1]) + 1) * example["size"] > tokens:
            found.append([])
        found[-1].append(example)
    return [batch for batch in found if batch]


def train(model, tuned, epochs, loss_of, rate, after_epoch):
    """`epochs` holds each epoch's batches. The rate warms up, then falls to zero."""
    total = sum(map(len, epochs))
    new, factors = (
        [one for name, one in tuned.items() if name.startswith("head.") == is_new] for is_new in (True, False)
    )
    groups = [{"params": factors}, {"params": new, "lr": 8 * rate}]  # an output layer starts from nothing
    optimiser = torch.optim.AdamW(groups, rate, weight_decay=0.01, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / total))
    is_halved = any(weight.dtype == torch.bfloat16 for weight in model.parameters())
    started = time.time()
    for number, epoch in enumerate(epochs, 1):
        model.train()
        for step, batch in enumerate(random.sample(epoch, len(epoch))):
            with torch.autocast(DEVICE, torch.bfloat16, enabled=is_halved):
                loss = loss_of(batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            if step % 100 == 20:
                print(
                    f"epoch {number}, {step}/{len(epoch)}, loss {loss.item():.3f}, {time.time() - started:.0f} s",
                    flush=True,
                )
        model.eval()
        with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16, enabled=is_halved):
            after_epoch()


class Progress:
    """What an adapter has been trained on. It is kept beside the adapter, so that a later run can go on from it."""

    def __init__(self, start):
        path = start and start.with_suffix(".progress.json")
        saved = json.loads(path.read_bytes()) if path and path.exists() else {}
        self.seen, self.totals = Counter(saved.get("seen")), Counter(saved.get("totals"))

    @staticmethod
    def key(example):
        return f"{zlib.crc32(example['prompt'].encode()):08x}"

    def stream(self, pool, mix, tokens):
        """Endless batches in which groups come in proportion to `mix`, each with its least seen examples first."""
        queues = {example["group"]: [] for example in pool if mix.get(example["group"])}
        batch = []
        while True:
            [group] = random.choices(list(queues), [mix[group] for group in queues])
            if not queues[group]:
                members = (example for example in pool if example["group"] == group)
                queues[group] = sorted(members, key=lambda example: random.random() - self.seen[self.key(example)])
            batch.append(queues[group].pop())
            if sum(example["size"] for example in batch) >= tokens:
                yield batch
                batch = []

    def add(self, batch, seconds):
        self.seen.update(map(self.key, batch))
        self.totals.update(example["group"] for example in batch)
        self.totals.update(examples=len(batch), tokens=sum(e["size"] for e in batch), cpu_seconds=round(seconds))

    def save(self, adapter):
        adapter.with_suffix(".progress.json").write_text(json.dumps({"seen": self.seen, "totals": self.totals}))


def train_for(minutes, tuned, stream, backward, rates, progress, adapter):
    """Train by the clock, saving every ten minutes. After a warm-up, the rate goes from the first to the second."""
    optimiser = torch.optim.AdamW(tuned.values(), betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    started = saved = time.monotonic()
    losses = []
    for step, batch in enumerate(stream, 1):
        done, spent = (time.monotonic() - started) / (minutes * 60), time.process_time()
        if done >= 1:
            break
        optimiser.param_groups[0]["lr"] = min(1, step / 5) * (rates[0] + (rates[1] - rates[0]) * done)
        losses += backward(batch).tolist()
        torch.nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        progress.add(batch, time.process_time() - spent)
        if step % 10 == 0:
            print(f"{done:.0%}, loss {sum(losses) / len(losses):.3f}, {dict(progress.totals)}", flush=True)
            losses = []
        if time.monotonic() - saved > 600:
            save(tuned, adapter)
            progress.save(adapter)
            saved = time.monotonic()
    save(tuned, adapter)
    progress.save(adapter)
