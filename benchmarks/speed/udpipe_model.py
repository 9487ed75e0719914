"""Trains the UDPipe 1 model that the benchmark times, once for each treebank."""

import hashlib
import logging
from pathlib import Path

from srcy.formats.lines import read_lines
from srcy.formats.streams import atomic_file

# UDPipe's default sizes, so that it runs at its usual speed, but the least training: a pass takes
# minutes. The tagger does no more than srcy is timed doing, with no lemmas or features.
TOKENIZER = "epochs=3"
TAGGER = "iterations=1;use_lemma=0;provide_lemma=0;use_feats=0;provide_feats=0"
PARSER = "iterations=1;embedding_feats=0;use_gold_tags=1;structured_interval=0"


def trained(treebank: Path, runs: Path) -> Path:
    from ufal import udpipe

    conllu = "".join(read_lines(str(treebank), "utf-8"))
    identity = hashlib.sha256("\n".join([TOKENIZER, TAGGER, PARSER, conllu]).encode())
    path = runs / f"{identity.hexdigest()[:8]}.udpipe"
    if path.exists():
        return path
    logging.info("training UDPipe on %s, into %s", treebank, path)
    reader, error = udpipe.InputFormat.newConlluInputFormat(), udpipe.ProcessingError()
    reader.setText(conllu)
    sentences = udpipe.Sentences()
    while reader.nextSentence(sentence := udpipe.Sentence(), error):
        sentences.append(sentence)
    if not error.occurred():
        model = udpipe.Trainer.train(
            "morphodita_parsito", sentences, udpipe.Sentences(), TOKENIZER, TAGGER, PARSER, error
        )
    if error.occurred():
        raise SystemExit(f"UDPipe cannot train on {treebank}: {error.message}")
    runs.mkdir(parents=True, exist_ok=True)
    with atomic_file(path) as file:
        file.write(model)
    return path
