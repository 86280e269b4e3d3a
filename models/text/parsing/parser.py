"""Parse sentences with Stanza, each distinct one once."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock

from ...errors import SitusError
from ...fingerprints import folder_fingerprint
from .parse import Parse
from .sentences import Words

SHIPPED = Path(__file__).with_name("weights")
STANFORD_PACKAGES = ("default", "ewt", "gum", "craft", "genia", "mimic")
_CACHED_SENTENCES = 20_000


class Parser:
    """The shipped compact models, or those that `name` gives: one of Stanford's packages, or a folder.

    The models load at the first parse, and nothing is ever downloaded.
    """

    def __init__(self, name: str | Path | None = None) -> None:
        self.name = str(name or "compact")
        self.package = self.name if self.name in STANFORD_PACKAGES else "default"
        self.folder = _locate(self.name)
        self._cache: OrderedDict[Words, Parse] = OrderedDict()
        self._lock = Lock()

    @cached_property
    def fingerprint(self) -> str:
        return folder_fingerprint(self.folder / "en", salt=self.package)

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
        if self.name == "compact":
            from .networks import CompactNetworks

            return CompactNetworks(SHIPPED / "compiled")
        from .stanza_pipeline import StanzaPipeline

        return StanzaPipeline(self.folder, self.package)


def _locate(name: str) -> Path:
    if name == "compact":
        return SHIPPED
    if name in STANFORD_PACKAGES:
        from stanza.resources.common import DEFAULT_MODEL_DIR

        if not any(Path(DEFAULT_MODEL_DIR).glob(f"en/depparse/{'' if name == 'default' else name}*.pt")):
            raise SitusError(
                f"Stanza's package {name} is not in {DEFAULT_MODEL_DIR}, and Situs downloads nothing. Fetch it once: "
                f"""python -c "import stanza; stanza.download('en', package='{name}')\""""
            )
        return Path(DEFAULT_MODEL_DIR)
    if not (Path(name) / "resources.json").is_file():
        raise SitusError(
            f"--parser {name} is neither a folder of Stanza models (with resources.json) "
            f"nor one of compact, {', '.join(STANFORD_PACKAGES)}."
        )
    return Path(name)


def _unshout(words: Words) -> Words:
    """Taggers take words in capitals for names, so a sentence in capitals is parsed in lower case."""
    return tuple(map(str.lower, words)) if "".join(words).isupper() else words
