"""Low-rank tuning, saved in the form that the app's converter merges."""

import json
import lzma
import random
import time

import torch
from safetensors.torch import load_file, save_file

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class LowRank(torch.nn.Module):
    def __init__(self, layer, rank):
        super().__init__()
        self.down = torch.nn.Parameter(torch.randn(rank, layer.in_features) * (3 * layer.in_features) ** -0.5)
        self.up = torch.nn.Parameter(torch.zeros(layer.out_features, rank))

    def add_to(self, layer, inputs, output):
        change = torch.addmm(output.flatten(0, -2), inputs[0].flatten(0, -2) @ self.down.T, self.up.T)
        return change.view_as(output)


def attach(model, rank_of, start=None, whole=None):
    """Freeze the model and give each linear layer its factors. Returns them by the names they are saved under."""
    model.requires_grad_(False)
    tuned = {}
    for name, layer in list(model.named_modules()):
        if isinstance(layer, torch.nn.Linear) and rank_of(name):
            layer.bfloat16()
            layer.factors = factors = LowRank(layer, rank_of(name))
            layer.register_forward_hook(factors.add_to)
            tuned |= {f"{name}.weight.down": factors.down, f"{name}.weight.up": factors.up}
    if whole:  # this layer is tuned in full
        tuned |= dict(model.get_submodule(whole).requires_grad_(True).named_parameters(whole))
    for name, tensor in load_file(start).items() if start else ():
        tuned[name].data.copy_(tensor)
    model.to(DEVICE)
    return tuned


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
    optimiser = torch.optim.AdamW(tuned.values(), rate, weight_decay=0.01, fused=DEVICE == "cuda")
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 60, 1 - step / total))
    started = time.time()
    for number, epoch in enumerate(epochs, 1):
        model.train()
        for step, batch in enumerate(random.sample(epoch, len(epoch))):
            with torch.autocast(DEVICE, torch.bfloat16):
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
        with torch.no_grad(), torch.autocast(DEVICE, torch.bfloat16):
            after_epoch()
