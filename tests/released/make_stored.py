"""How stored/ was made, with srcy at commit 2c9c3b1. Never remake it with a later version.

Run it in the folder `tests/released/stored`.
"""

import pickle
from pathlib import Path

import srcy
from srcy.cli.main import main as command

MODEL = "../../fixtures/format-1/accurate.srcy"
TEXT = "Dogs bark.\n\nWe don't sell kites - or tea."
# Stands for the folder that held the job, whose record has each input's full path.
FOLDER = "FOLDER"


def main():
    layers = ["tags", "morphology", "lemmas", "dependencies", "constituents", "confidence"]
    parser = srcy.load(MODEL, layers=layers, beam=2, newlines="sentence")
    sentence = srcy.load("en-fast", layers=[*layers, "functions"])("Big dogs don't bark.")[0]
    sentence.doc_id = "d1"
    tregex = srcy.tregex("@NP < JJ=adjective")
    try:
        next(srcy.read("absent.conllu"))
    except srcy.SrcyError as error:
        failure = error
    objects = {
        "sentence": sentence,
        "tree": sentence.tree,
        "token": sentence.tokens[2],
        "span": sentence.noun_chunks()[0],
        "tregex": tregex,
        "semgrex": srcy.semgrex("{} >nsubj {}=subject"),
        "match": next(tregex.finditer(sentence)),
        "error": failure,
        "parser": parser,
    }
    for name, value in objects.items():
        Path(f"{name}.pickle").write_bytes(pickle.dumps(value))

    Path("job/in").mkdir(parents=True)
    for name in "abc":
        Path(f"job/in/{name}.txt").write_text(TEXT)
    command(["parse", "job/in", "-o", "job/out/", "--model", MODEL])
    record = Path("job/out/.srcy-output")
    record.write_text(record.read_text().replace(str(Path("job").resolve()), FOLDER))

    Path("texts.csv").write_text(f'id,text,note\n7,"{TEXT}",kept\n8,,empty\n')
    for name in "words.csv", "words.tsv", "words.parquet.gz", "records.jsonl", "parsed.conllu.xz":
        command(["parse", "texts.csv", "-o", name, "--model", MODEL])
    command(["parse", "job/in/a.txt", "-o", "sentences.jsonl", "--model", MODEL])


if __name__ == "__main__":
    main()
