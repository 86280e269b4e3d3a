PYTHON ?= python3
BIN := .venv/bin
# Retraining, evaluation and benchmarks take DATA=folder, which holds corpora/ and labels/: see docs/accuracy.md.
data = $(or $(DATA),$(error Set DATA to a folder with corpora/ and labels/))

.PHONY: install demo test test-browser lock models vocabulary concepts-model evaluate bench bench-scaling
.PHONY: assertion-model finder-model facts-model events-model discovery-model relations-model
.PHONY: evaluate-facts evaluate-assertion evaluate-events evaluate-steps evaluate-relations evaluate-sites evaluate-concepts

install: .venv/installed

# What a user needs. The tests and recipes add Stanza and torch, which are several gigabytes.
.venv/runnable: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable .
	touch $@

.venv/installed: .venv/runnable
	$(BIN)/python -m pip install --quiet --constraint requirements.lock --editable '.[dev]'
	touch $@

demo: .venv/runnable
	$(BIN)/situs demo --overwrite

test: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile

test-browser: install
	command -v chromium && command -v pdftotext || \
		(apt-get update -qq && apt-get install -qq --no-install-recommends chromium fonts-dejavu-core poppler-utils)
	$(BIN)/pytest -q -m browser

include deploy/cluster.mk

# Needs uv. Keeps the pinned versions where they still fit; add UPGRADE=--upgrade to move them.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 $(UPGRADE) \
		--quiet --no-annotate --custom-compile-command 'make lock' --output-file requirements.lock

# With one thread, sums are added in the same order every time, and so the weights come out the same.
TRAIN = OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)

models: assertion-model finder-model facts-model events-model discovery-model relations-model

assertion-model: install
	$(TRAIN)/python recipes/assertion/train.py $(data)

finder-model: install
	$(TRAIN)/python recipes/events/train_finder.py $(data)

evaluate-facts: install
	$(TRAIN)/python -m recipes.facts.train $(data) --evaluate

facts-model: install
	$(TRAIN)/python -m recipes.facts.train $(data)

events-model: install
	$(TRAIN)/python recipes/events/train_starter.py $(data)

discovery-model: install
	$(TRAIN)/python -m recipes.discovery.train $(data)

relations-model: install
	$(TRAIN)/python -m recipes.relations.build $(data)

vocabulary: install
	$(BIN)/pip install --quiet --no-deps --upgrade --target .cache/vocabulary -r recipes/vocabulary/requirements.txt
	$(TRAIN)/python recipes/vocabulary/build_default.py .cache/vocabulary

# The vocabulary holds the encoder's vectors, and the ranker is trained on searches of the vocabulary.
concepts-model: install
	$(BIN)/pip install --quiet --no-deps --upgrade --target .cache/vocabulary -r recipes/vocabulary/requirements.txt
	PYTHONPATH=.cache/vocabulary $(TRAIN)/python recipes/vocabulary/train_encoder.py .cache/vocabulary
	$(TRAIN)/python recipes/vocabulary/build_default.py .cache/vocabulary
	PYTHONPATH=.cache/vocabulary $(TRAIN)/python recipes/vocabulary/train_ranker.py .cache/vocabulary $(data)

evaluate: evaluate-facts evaluate-assertion evaluate-events evaluate-steps evaluate-relations evaluate-sites evaluate-concepts

evaluate-assertion: install
	$(TRAIN)/python recipes/assertion/train.py $(data) --evaluate

EVALUATE_EVENTS = $(TRAIN)/situs evaluate events --input $(data)/corpora/notes.parquet
SENTENCE_STEPS = recipes/events/labels/sentence_steps.parquet
SYNTHETIC_NOTES = --extra recipes/events/synthetic --extra recipes/events/synthetic/steps

# The paper's method and Situs on the same labels, and then the starter's recipe, which has more.
evaluate-events: install
	$(EVALUATE_EVENTS) --labels $(data)/labels --features paper
	$(EVALUATE_EVENTS) --labels $(data)/labels
	$(EVALUATE_EVENTS) --labels $(data)/labels --extra recipes/events/labels --extra $(SENTENCE_STEPS) $(SYNTHETIC_NOTES)

evaluate-steps: install
	$(EVALUATE_EVENTS) --labels $(SENTENCE_STEPS) --extra $(data)/labels --extra recipes/events/labels $(SYNTHETIC_NOTES)

# The paper's method and Situs on the same labels, and then the starter's recipe, which has more.
evaluate-relations: install
	$(TRAIN)/situs evaluate relations --input $(data)/corpora/questions.parquet --labels $(data)/labels \
		--extra-input $(data)/corpora/notes.parquet --extra recipes/relations/labels --extra recipes/relations/synthetic
	$(TRAIN)/python -m recipes.relations.evaluate $(data)

evaluate-sites: install
	$(TRAIN)/python -m recipes.sites.evaluate $(data) --split test
	$(TRAIN)/python -m recipes.sites.evaluate $(data) --split notes

evaluate-concepts: install
	$(BIN)/situs evaluate concepts --labels $(data)/labels/concepts.parquet --folds 2 3 \
		--misspellings $(data)/labels/misspellings.tsv
	$(BIN)/python recipes/vocabulary/psytar.py $(data)/labels/psytar.parquet

# spaCy gets an environment of its own, from micromamba. Or name any Python that has en_core_web_sm.
SPACY_PYTHON ?= .cache/spacy/bin/python
# So does medspaCy, which needs an older spaCy.
MEDSPACY_PYTHON ?= .cache/medspacy/bin/python

bench: install $(SPACY_PYTHON) $(MEDSPACY_PYTHON)
	$(BIN)/python benchmarks/speed.py $(data) --spacy-python $(SPACY_PYTHON) --medspacy-python $(MEDSPACY_PYTHON)

bench-scaling: install
	$(BIN)/python benchmarks/scaling.py
	$(BIN)/python benchmarks/small_files.py

.cache/spacy/bin/python:
	micromamba create --yes --quiet --prefix "$(CURDIR)/.cache/spacy" --channel conda-forge \
		python=3.11 spacy spacy-model-en_core_web_sm click

.cache/medspacy/bin/python:
	$(PYTHON) -m venv .cache/medspacy
	.cache/medspacy/bin/pip install --quiet medspacy==1.3.1 click || { rm -r .cache/medspacy; false; }
