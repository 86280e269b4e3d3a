"""Find a package's files in a folder of Stanza models, without importing Stanza."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ...errors import SitusError

_PROCESSORS = ("pos", "lemma", "depparse")


@dataclass(frozen=True)
class StanzaPackage:
    folder: Path
    name: str
    files: tuple[Path, ...]
    """The tagger, lemmatizer and parser, with the word vectors and language models that they load."""

    @classmethod
    def find(cls, folder: Path, name: str | None = None) -> Self:
        """The package named; or else the folder's `default`, or the only one that it holds.

        `stanza.download` lists every package in resources.json, and fetches the files of one.
        """
        try:
            english = json.loads((folder / "resources.json").read_bytes())["en"]
            names = [name] if name else ["default", *english.get("packages", ()), *english["depparse"]]
            listed = [cls(folder, each, _files(folder, english, each)) for each in names]
        except (OSError, ValueError, KeyError, TypeError, AttributeError):
            listed = []
        # Several names may stand for the same files. The first one wins.
        present = {package.files: package for package in reversed(listed) if all(map(Path.is_file, package.files))}
        by_name = {package.name: package for package in present.values()}
        if not by_name:
            raise SitusError(
                f"{folder} lacks the English pos, lemma and depparse models of {name or 'any Stanza package'}, and "
                "Situs downloads nothing. Fetch them once: "
                f"stanza.download('en', package='{name or 'mimic'}', model_dir='{folder}')"
            )
        if len(by_name) > 1 and "default" not in by_name:
            raise SitusError(
                f"{folder} holds several Stanza packages: {', '.join(sorted(by_name))}. "
                "Download the one to use into a folder of its own."
            )
        return by_name.get("default") or by_name.popitem()[1]


def _files(folder: Path, english: dict[str, Any], package: str) -> tuple[Path, ...]:
    """As Stanza resolves them: a package names a model for each processor, or is itself the name of each."""
    models = english.get("packages", {}).get(package, dict.fromkeys(_PROCESSORS, package))
    files = set[Path]()
    for processor in _PROCESSORS:
        model = models.get(processor, package)
        files.add(folder / "en" / processor / f"{model}.pt")
        for needed in english[processor].get(model, {}).get("dependencies", ()):
            files.add(folder / "en" / needed["model"] / f"{needed['package']}.pt")
    return tuple(sorted(files))
