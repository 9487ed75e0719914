"""SubRip, WebVTT and SubStation subtitles, by pysubs2."""

import re
from collections.abc import Iterator

from srcy.errors import InputError, require

_PAUSE = 4000  # milliseconds of silence that end a paragraph
# Descriptions of sounds, notes of music, and WebVTT's times and voices.
_UNSPOKEN = re.compile(r"\[[^\[\]]*\]|\([^()a-z]*[A-Z]{2}[^()a-z]*\)|[♪♫]|</?[cv\d][^<>]*>")
_NEW_SPEAKER = re.compile(r"(?:[-–—]|>>)\s*")
_VTT_BLOCK = re.compile(r"^(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*|(?<=\n\n).+\n(?=.*-->)", re.MULTILINE)


def paragraphs(text: str) -> Iterator[str]:
    pysubs2 = require("pysubs2", "documents")
    if text.startswith("WEBVTT"):  # pysubs2 would take comments and names of cues for speech
        text = _VTT_BLOCK.sub("", text)
    try:
        cues = sorted(pysubs2.SSAFile.from_string(text).get_text_events()) if text.strip() else []
    except (pysubs2.Pysubs2Error, ValueError, LookupError) as error:
        raise InputError(f"these are not subtitles ({error})") from None
    lines: list[str] = []
    silent_from, last = 0, ""
    for cue in cues:
        for number, line in enumerate(map(str.strip, _UNSPOKEN.sub("", cue.plaintext).split("\n"))):
            speaker = _NEW_SPEAKER.match(line)
            if speaker or (number == 0 and cue.start - silent_from >= _PAUSE):
                yield "\n".join(lines)
                lines = []
            # Rolling captions show a line again above the next.
            if line and not (number == 0 and line == last and cue.start <= silent_from):
                lines.append(line[speaker.end() :] if speaker else line)
                last = line
        silent_from = cue.end
    yield "\n".join(lines)
