"""Languages' names, by their codes in ISO 639-1."""

# The English name, and the codes in ISO 639-2.
NAMES = {
    "de": ("German", "deu", "ger"),
    "en": ("English", "eng"),
    "es": ("Spanish", "spa"),
    "fr": ("French", "fra", "fre"),
    "it": ("Italian", "ita"),
    "ja": ("Japanese", "jpn"),
    "ko": ("Korean", "kor"),
    "nl": ("Dutch", "nld", "dut"),
    "pt": ("Portuguese", "por"),
    "ru": ("Russian", "rus"),
    "zh": ("Chinese", "zho", "chi"),
}


def is_name_of(language: str, given: str) -> bool:
    """Its name, a code, or the name of one of UDPipe's models, such as `english-ewt-ud-2.17`."""
    name, *codes = NAMES.get(language, [language])
    return given in (language, *codes) or given.lower().partition("-")[0] == name.lower()
