"""Model work beside the alternatives: the plain design, BERT in torch, and llama.cpp's own benchmark."""

import json
import os
import shutil
import subprocess
import time

import llama_cpp
from common import SAMPLES, run_command, scratch_workspace

THREADS = 2
CLAIM = "The customer may assign the agreement without consent"
STEP = {
    "type": "object",
    "properties": {name: {"type": "string", "maxLength": 200} for name in ("type", "claim", "reasoning", "quote")},
    "required": ["type", "claim", "reasoning", "quote"],
}
CHECKS = ("reference", "fact", "logic", "calculation", "sufficiency")

_BERT = """
import json, sys, time, torch
from transformers import AutoModel, AutoTokenizer
torch.set_num_threads(2)
texts, hypotheses = json.load(sys.stdin)
tokenizer, model = (kind.from_pretrained("google-bert/bert-base-uncased") for kind in (AutoTokenizer, AutoModel))
started = time.perf_counter()
with torch.inference_mode():
    for text in texts:
        for hypothesis in hypotheses:
            windows = tokenizer(hypothesis, text, max_length=512, truncation="only_second", stride=64,
                                return_overflowing_tokens=True, padding=True, return_tensors="pt")
            model(windows.input_ids, windows.attention_mask, windows.token_type_ids)
print(time.perf_counter() - started)
"""


def against_the_plain_design():
    """The plain design gets llama-cpp-python's prefix reuse too: its document comes first in every prompt."""
    with scratch_workspace(reasoner="smollm2-135m") as workspace:
        whole = workspace.sources.open(SAMPLES / "saas_agreement.pdf")
        document = workspace.sources.from_text(whole.text[: whole.page_starts[10]], "ten pages")
        workspace.check(
            "Notices must be in writing", [workspace.sources.from_text("Notices are in writing.", "warm")]
        ).result()
        outcome = workspace.check(CLAIM, [document]).result()
        ours = outcome.usage.seconds / len(outcome.reasoning_steps)
        steps = len(outcome.reasoning_steps)
        path = workspace.library.reasoner("smollm2-135m")
    model = llama_cpp.Llama(str(path), n_ctx=8192, n_threads=THREADS, n_threads_batch=THREADS, verbose=False)
    text = model.detokenize(model.tokenize(document.text.encode())[:6500]).decode(errors="ignore")

    def ask(question, schema):
        messages = [{"role": "user", "content": f"{text}\n\nClaim: {CLAIM}\nSteps so far: {written}\n{question}"}]
        reply = model.create_chat_completion(
            messages, response_format={"type": "json_object", "schema": schema}, temperature=0, max_tokens=300
        )
        return reply["choices"][0]["message"]["content"]

    written, started = [], time.perf_counter()
    for _ in range(steps):
        written.append(ask("Write the next step as JSON, quoting the contract.", STEP))
        for check in CHECKS:
            ask(
                f"Does the last step pass the {check} check?",
                {"type": "object", "properties": {"passed": {"type": "boolean"}}, "required": ["passed"]},
            )
    yield (
        f"A reasoner step on 10 pages, over {steps} steps (SmolLM2-135M)",
        ours,
        (time.perf_counter() - started) / steps,
        "s",
    )


def against_bert(data, count=1):
    """Span NLI reads each NDA once for each check. Timing only."""
    python = os.environ.get("TORCH_PYTHON")
    if not python:
        return
    files = sorted((data / "ndas" / "files").glob("dev-*"))[:count]
    hypotheses = [check["hypothesis"] for check in json.loads((data / "ndas" / "checks.json").read_bytes()).values()]
    with scratch_workspace() as workspace:
        texts = [workspace.sources.open(file).text for file in files]
    theirs = subprocess.run(
        [python, "-c", _BERT], input=json.dumps([texts, hypotheses]), capture_output=True, text=True, check=True
    )
    ours = run_command("review", "--playbook", "nda", *files)[1]
    yield (
        f"17 checks an NDA, over {count} of the dev NDAs, against BERT-base",
        ours / count,
        float(theirs.stdout) / count,
        "s",
    )


def against_llama_bench():
    command = os.environ.get("LLAMA_BENCH") or shutil.which("llama-bench")
    if not command:
        return
    with scratch_workspace() as workspace:
        path, models = workspace.library.reasoner("smollm2-135m"), workspace.models
        bench = subprocess.run(
            [command, "-m", path, "-t", str(THREADS), "-p", "512", "-n", "128", "-r", "3", "-o", "json"],
            capture_output=True,
            check=True,
        )
        theirs = [1000 / row["avg_ts"] for row in json.loads(bench.stdout)]

        def milliseconds_a_token(prompt, grammar, counted):
            before, started = getattr(models.usage, counted), time.perf_counter()
            models.generate(path, [{"role": "user", "content": prompt}], grammar)
            return 1000 * (time.perf_counter() - started) / (getattr(models.usage, counted) - before)

        milliseconds_a_token("Hello", 'root ::= "a"', "prompt_tokens")
        reading = [milliseconds_a_token(f"{n} " + "word " * 500, 'root ::= ""', "prompt_tokens") for n in range(3)]
        writing = [
            milliseconds_a_token("Write a long story.", "root ::= [a-zA-Z ,.]{600}", "output_tokens") for _ in range(3)
        ]
    yield "A prompt token, against llama-bench", sorted(reading)[1], theirs[0], "ms"
    yield "An output token under a grammar, against llama-bench", sorted(writing)[1], theirs[1], "ms"
