"""Shortcuts for tuning a large T5 to give one label, on a CPU."""

import random

import torch
from torch.nn.functional import linear

BLOCK = 64
# Turning each block of channels by a Hadamard matrix spreads T5's outliers, which 8 bits could not otherwise hold.
TURN = torch.ones(1, 1)
while len(TURN) < BLOCK:
    TURN = torch.kron(torch.tensor([[1.0, 1.0], [1.0, -1.0]]), TURN) / 2**0.5


def turned(rows, limit):
    """Each row, turned and scaled to lie within the limit, and its scale."""
    rows = (rows.reshape(-1, BLOCK) @ TURN).view(-1, rows.shape[-1])
    scale = torch.maximum(rows.amax(-1, keepdim=True), -rows.amin(-1, keepdim=True)).clamp_(min=1e-30) / limit
    return rows.div_(scale), scale


class Matrix:
    """A weight matrix that multiplies in 8-bit integers, about twice as fast as in float32."""

    def __init__(self, weight):
        rows, scale = turned(weight, 63)  # with 7 bits, AVX2's 16-bit sums cannot overflow
        self.packed = torch.ops.onednn.qlinear_prepack(rows.round_().to(torch.int8), None)
        self.scale, self.zero = scale[:, 0], torch.zeros(len(scale), dtype=torch.long)

    def times(self, inputs):
        rows, scale = turned(inputs, 127)
        rows = rows.add_(128.5).to(torch.int32).to(torch.uint8)
        output = torch.ops.onednn.qlinear_pointwise(
            rows, 1.0, 128, self.packed, self.scale, self.zero, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return output.mul_(scale).view(*inputs.shape[:-1], -1)


class Product(torch.autograd.Function):
    @staticmethod
    def forward(context, inputs, matrix, transposed):
        context.transposed = transposed
        return matrix.times(inputs)

    @staticmethod
    def backward(context, gradient):
        return context.transposed.times(gradient), None, None


def quantise(encoder):
    """Run the frozen weights in 8 bits, forwards and backwards. The adapter's factors stay in float32."""
    for layer in encoder.modules():
        if isinstance(layer, torch.nn.Linear):
            weight = layer.weight.data
            matrices = Matrix(weight), Matrix(weight.T) if hasattr(layer, "factors") else None
            layer.forward = lambda inputs, matrices=matrices: Product.apply(inputs, *matrices)
            layer.weight.data = torch.empty(0)


def halve(model):
    """Where the CPU has bfloat16 instructions: keep the frozen weights so, or each pass would cast them again."""
    for layer in model.modules():
        if isinstance(layer, torch.nn.Linear) and layer is not model.lm_head:
            layer.weight.data = layer.weight.data.bfloat16()


def cross_attention(attention, hidden, encoded, padding):
    """With one query, the key and value weights can be applied to it and to its result, not to every token."""
    heads, keys, values = attention.n_heads, attention.k, attention.v

    def by_head(weight):
        return weight.unflatten(0, (heads, -1))

    query = attention.q(hidden).unflatten(1, (heads, -1)).transpose(0, 1)
    sought = query @ by_head(keys.weight) + query @ by_head(keys.factors.up) @ keys.factors.down
    shares = (sought.transpose(0, 1) @ encoded.mT).masked_fill(padding[:, None], -torch.inf).softmax(-1)
    found = (shares @ encoded).transpose(0, 1)
    value = found @ by_head(values.weight).mT + linear(found, values.factors.down) @ by_head(values.factors.up).mT
    return attention.o(value.transpose(0, 1).flatten(1))


def first_logits(model, encodings, token_ids):
    """The decoder's first step, for these tokens only."""
    encoded = torch.nn.utils.rnn.pad_sequence(encodings, batch_first=True)
    padding = torch.arange(encoded.shape[1]) >= torch.tensor([len(encoding) for encoding in encodings])[:, None]
    hidden = model.decoder.embed_tokens(torch.zeros(len(encodings), dtype=torch.long))
    for block in model.decoder.block:
        own, cross, feed_forward = block.layer
        hidden = hidden + own.SelfAttention.o(own.SelfAttention.v(own.layer_norm(hidden)))
        hidden = hidden + cross_attention(cross.EncDecAttention, cross.layer_norm(hidden), encoded, padding)
        hidden = feed_forward(hidden)
    return linear(model.decoder.final_layer_norm(hidden), model.lm_head.weight[token_ids])


def backward(model, rows, token_ids, losses_of):
    """Add a batch's gradients, and return its losses.

    An example that is already well learnt seldom goes back through the encoder, and counts for more when it does.
    """
    encodings = encode(model, rows)
    loose = [encoding.detach().requires_grad_() for encoding in encodings]
    losses = losses_of(first_logits(model, loose, token_ids))
    losses.mean().backward()
    for encoding, copy, loss in zip(encodings, loose, losses.tolist(), strict=True):
        chance = min(1, max(0.15, 1.5 * loss))
        if random.random() < chance:
            encoding.backward(copy.grad / chance)
    return losses.detach()


def encode(model, rows):
    """One at a time, so that no work goes on padding."""
    return [model.encoder(torch.tensor([row])).last_hidden_state[0] for row in rows]
