"""Parse sentences with Stanza, each distinct one once."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from threading import Lock

from ...errors import SitusError
from ...fingerprints import fingerprint
from .parse import Parse
from .sentences import Words
from .stanza_folder import StanzaPackage

SHIPPED = Path(__file__).with_name("weights")
STANFORD_PACKAGES = ("default", "ewt", "gum", "craft", "genia", "mimic")
_COMPILED = SHIPPED / "compiled"
_CACHED_SENTENCES = 20_000


class Parser:
    """The shipped compact models, or those that `name` gives: one of Stanford's packages, or a folder.

    The models load at the first parse, and nothing is ever downloaded.
    """

    def __init__(self, name: str | Path | None = None) -> None:
        self.name = str(name or "compact")
        self.package = None if self.name == "compact" else _find_package(self.name)
        self._cache: OrderedDict[Words, Parse] = OrderedDict()
        self._lock = Lock()

    @cached_property
    def fingerprint(self) -> str:
        """Of the files that a parse is made with, and no others."""
        files = self.package.files if self.package else sorted([*_COMPILED.glob("*.onnx"), _COMPILED / "lists.json.gz"])
        return fingerprint(*(fingerprint(file.name, file.read_bytes()) for file in files))

    def load(self) -> None:
        """Load the models now, rather than at the first parse."""
        self._engine  # noqa: B018

    def __call__(self, sentences: Iterable[Words]) -> dict[Words, Parse]:
        """The parse of each sentence. Large batches are several times faster a word than small ones."""
        distinct = dict.fromkeys(sentences)
        with self._lock:
            new = [words for words in distinct if words not in self._cache]
            if new:
                self._cache.update(zip(new, self._engine([_unshout(words) for words in new]), strict=True))
            parses = {words: self._cache[words] for words in distinct}
            for words in distinct:
                self._cache.move_to_end(words)
            while len(self._cache) > _CACHED_SENTENCES:
                self._cache.popitem(last=False)
        return parses

    @cached_property
    def _engine(self) -> Callable[[Sequence[Words]], list[Parse]]:
        if not self.package:
            from .networks import CompactNetworks

            return CompactNetworks(_COMPILED)
        from .stanza_pipeline import StanzaPipeline

        return StanzaPipeline(self.package.folder, self.package.name)


def _find_package(name: str) -> StanzaPackage:
    if name not in STANFORD_PACKAGES and not (Path(name) / "resources.json").is_file():
        raise SitusError(
            f"--parser {name} is neither a folder of Stanza models (with resources.json) "
            f"nor one of compact, {', '.join(STANFORD_PACKAGES)}."
        )
    if not find_spec("stanza"):
        raise SitusError(
            f"--parser {name} needs Stanza and torch, which are in the extra situs[stanza]. "
            "Install Situs again with it, as in: pip install -c requirements.lock '.[stanza]'"
        )
    if name in STANFORD_PACKAGES:
        from stanza.resources.common import DEFAULT_MODEL_DIR

        return StanzaPackage.find(Path(DEFAULT_MODEL_DIR), name)
    return StanzaPackage.find(Path(name))


def _unshout(words: Words) -> Words:
    """Taggers take words in capitals for names, so a sentence in capitals is parsed in lower case."""
    return tuple(map(str.lower, words)) if "".join(words).isupper() else words
