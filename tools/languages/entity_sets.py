"""A recipe's named entities, as train, dev and test sentences."""

from pathlib import Path

from teachers import entities

from srcy import Parser, Sentence

from .recipes import Recipe


def entity_set(recipe: Recipe, data: Path, part: str, tokenizer: Parser) -> list[Sentence]:
    """The files are IOB2, or JSON lines of texts with their entities by character.

    Of one file, a tenth is set aside for dev and a tenth for test. Where there is no train file,
    the dev file gives up all but every fifth item to it.
    """
    parts, path = [part], data / recipe.entities.format(part)
    if "{}" not in recipe.entities:
        parts = ["dev", "test", *["train"] * 8]
    elif part != "test" and not (data / recipe.entities.format("train")).exists():
        parts, path = ["dev", *["train"] * 4], data / recipe.entities.format("dev")
    is_text = ".jsonl" in path.name
    items: list = entities.records(path) if is_text else list(entities.read_iob2(path))
    items = [item for at, item in enumerate(items) if parts[at % len(parts)] == part]
    return list(entities.split_documents(items, tokenizer)) if is_text else items


def gold(
    recipe: Recipe, data: Path, part: str, tokenizer: Parser
) -> tuple[list[Sentence], list[Sentence]]:
    """The treebank with any entities of its own sentences, and the entities of other sentences."""
    treebank = recipe.part(data, part)
    labelled = entity_set(recipe, data, part, tokenizer) if recipe.entities else []
    known = {tuple(sentence.words) for sentence in treebank}
    if 2 * sum(tuple(sentence.words) in known for sentence in labelled) <= len(labelled):
        return treebank, labelled
    entities.add_entities(treebank, labelled)
    return treebank, []
