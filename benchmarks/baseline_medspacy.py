"""CPU seconds that medspaCy takes on the JSON list of texts on standard input: sentences, sections and ConText.

It has its default rules, no parser, and a few targets, without which ConText would have nothing to work on.
"""

import json
import sys
import time

import medspacy
from loguru import logger
from medspacy.ner import TargetRule

TARGETS = ("pain", "bleeding", "infection", "perforation", "injury", "complications", "drain", "swelling")

logger.remove()  # Its sentence splitter would log every token.
texts = json.load(sys.stdin)
nlp = medspacy.load()
nlp.add_pipe("medspacy_sectionizer")
nlp.get_pipe("medspacy_target_matcher").add([TargetRule(target, "PROBLEM") for target in TARGETS])
list(nlp.pipe(texts[:3]))
started = time.process_time()
for _ in nlp.pipe(texts, batch_size=64):
    pass
print(time.process_time() - started)
