"""Chooses the languages in which an item's names and Wikipedia articles are looked up."""

# Wikibase files names under these regional and script variants too.
_VARIANTS = {
    "de": ("de-at", "de-ch"),
    "en": ("en-gb", "en-us", "en-ca"),
    "no": ("nb",),
    "pt": ("pt-br",),
    "sr": ("sr-ec", "sr-el"),
    "zh": ("zh-hans", "zh-hant", "zh-cn", "zh-tw", "zh-hk", "zh-mo", "zh-sg", "zh-my"),
}


def name_languages(language: str) -> tuple[str, ...]:
    """Return the language with its variants, then `mul` and English, in order of preference.

    `mul` is Wikibase's code for a name that is the same in every language.
    """
    language = language.lower()
    base = language.partition("-")[0]
    codes = (language, base, *_VARIANTS.get(base, ()), "mul", "en", *_VARIANTS["en"])
    return tuple(dict.fromkeys(codes))


def article_languages(language: str) -> tuple[str, ...]:
    """Return the languages of the Wikipedias whose articles are offered as evidence."""
    return tuple(dict.fromkeys((language.lower().partition("-")[0], "en")))
