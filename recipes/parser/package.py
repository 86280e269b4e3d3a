"""Lay the trained models out as a Stanza model folder."""

import argparse
import json
import shutil
from pathlib import Path

import torch

NAME = "clinical"
PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
# Fastest on one CPU thread: paragraphs, sentences and words a batch. Larger batches are mostly padding.
BATCH_SIZES = {"tokenize": 32, "pos": 250, "depparse": 1000}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("tokenizer", "students", "lemmatizer", "out"):
        parser.add_argument(f"--{name}", type=Path, required=True)
    args = parser.parse_args()
    paths = {processor: args.out / "en" / processor / f"{NAME}.pt" for processor in PROCESSORS}
    for path in paths.values():
        path.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(args.lemmatizer, paths["lemma"])
    checkpoints = {"tokenize": torch.load(args.tokenizer, "cpu"), **torch.load(args.students, "cpu")}
    for processor, checkpoint in checkpoints.items():
        config = checkpoint["config"]
        config.update({key: None for key in config if key.endswith(("_dir", "_file"))})
        config["batch_size"] = BATCH_SIZES[processor]
        torch.save(checkpoint, paths[processor])
    english = {
        "lang_name": "English",
        **{processor: {NAME: {}} for processor in PROCESSORS},
        "packages": {"default": dict.fromkeys(PROCESSORS, NAME)},
    }
    (args.out / "resources.json").write_text(json.dumps({"en": english}, indent=1) + "\n")
    print({processor: path.stat().st_size for processor, path in paths.items()})


if __name__ == "__main__":
    main()
