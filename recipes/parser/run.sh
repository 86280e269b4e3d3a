#!/bin/sh
# Rebuilds models/text/parsing/weights in place: MiniLM teachers train the larger Stanza networks, and those
# train the small ones that ship. Needs an editable install of Situs, requirements.txt and, to match the times
# below, a GPU.
#   EWT, GENTLE, CRAFT   checkouts of the treebanks at the commits named in the weights' README.md
#   NOTES                parquet with columns text and procedure
#   QUESTIONS            parquet with column text
#   DATA                 the folder of corpora and labels: see docs/accuracy.md
# Schedules run on the clock, so a rerun gives similar weights, not identical ones. The step counts
# in the comments were reached on one H100 with the jobs running side by side.
set -eu
: "${EWT:?}" "${GENTLE:?}" "${CRAFT:?}" "${NOTES:?}" "${QUESTIONS:?}" "${DATA:?}"
HERE=$(dirname "$0")
WORK=${WORK:-work} MODEL=$HERE/../../models/text/parsing/weights

python "$HERE/prepare.py" --ewt "$EWT" --craft "$CRAFT" --gentle "$GENTLE" \
    --notes "$NOTES" --questions "$QUESTIONS" --out "$WORK"

# Three teachers: about 1,000 masked-word steps and 3,500 parsing steps, or 4,400 parsing steps alone.
python "$HERE/train_teacher.py" "$WORK/t0.pt" --data "$WORK" --seed 0 --mlm-seconds 90 --seconds 240 &
python "$HERE/train_teacher.py" "$WORK/t1.pt" --data "$WORK" --seed 1 --mlm-seconds 90 --seconds 240 --rate 1.2e-4 &
python "$HERE/train_teacher.py" "$WORK/t2.pt" --data "$WORK" --seed 2 --seconds 330 &
wait
python "$HERE/label_text.py" "$WORK"/t[012].pt --data "$WORK" --out "$WORK"
python "$HERE/build_lemmatizer.py" --data "$WORK" --out "$WORK/lemma.pt"

# Tokenizer: 5,041 steps. Tagger and parser: 4,174 steps.
python "$HERE/train_tokenizer.py" --data "$WORK" --out "$WORK/tokenizer.pt" --hidden 32 --seconds 180 &
python "$HERE/train_students.py" --data "$WORK" --out "$WORK/students.pt" --seconds 170 --rate 8e-3 --dropout 0.06 \
    --tagger '{"hidden_dim":32,"num_layers":2,"char_hidden_dim":32,"transformed_dim":16,"word_emb_dim":32,"deep_biaff_hidden_dim":48}' \
    --parser '{"hidden_dim":48,"word_emb_dim":24,"tag_emb_dim":16,"deep_biaff_hidden_dim":23}' &
wait
python "$HERE/package.py" --tokenizer "$WORK/tokenizer.pt" --students "$WORK/students.pt" \
    --lemmatizer "$WORK/lemma.pt" --out "$WORK/large"
python "$HERE/evaluate.py" "$WORK/large" --ewt "$EWT" --gentle "$GENTLE"

# This takes 22 minutes on one core.
cp -R "$WORK/large/." "$MODEL"
python "$HERE/shrink.py" "$WORK/large" --data "$DATA" --out "$MODEL"
python "$HERE/evaluate.py" "$MODEL" --ewt "$EWT" --gentle "$GENTLE"
python "$HERE/compile.py"
