"""The languages that an assignment can be in, and which of them a text is in."""

from collections.abc import Sequence

LANGUAGES = {
    "af": "Afrikaans", "sq": "Albanian", "ar": "Arabic", "hy": "Armenian", "eu": "Basque",
    "bn": "Bengali", "bs": "Bosnian", "bg": "Bulgarian", "my": "Burmese", "ca": "Catalan",
    "zh": "Chinese", "hr": "Croatian", "cs": "Czech", "da": "Danish", "nl": "Dutch",
    "en": "English", "et": "Estonian", "tl": "Filipino", "fi": "Finnish", "fr": "French",
    "ka": "Georgian", "de": "German", "el": "Greek", "gu": "Gujarati", "he": "Hebrew",
    "hi": "Hindi", "hu": "Hungarian", "is": "Icelandic", "id": "Indonesian", "ga": "Irish",
    "it": "Italian", "ja": "Japanese", "kk": "Kazakh", "km": "Khmer", "ko": "Korean",
    "lo": "Lao", "la": "Latin", "lv": "Latvian", "lt": "Lithuanian", "mk": "Macedonian",
    "ms": "Malay", "mr": "Marathi", "ne": "Nepali", "no": "Norwegian", "fa": "Persian",
    "pl": "Polish", "pt": "Portuguese", "pa": "Punjabi", "ro": "Romanian", "ru": "Russian",
    "sr": "Serbian", "sk": "Slovak", "sl": "Slovenian", "es": "Spanish", "sw": "Swahili",
    "sv": "Swedish", "ta": "Tamil", "te": "Telugu", "th": "Thai", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "cy": "Welsh",
}  # fmt: skip

SAMPLE_TEXTS = 40
SAMPLE_CHARACTERS = 6000
# These make up about a sixth of English prose, and next to nothing of any other language.
_ENGLISH = {"the", "and", "that", "with", "this", "you", "they", "it", "are", "not", "because"}
_ENGLISH_SHARE = 0.07


def detect_language(texts: str | Sequence[str]) -> str:
    """The code in LANGUAGES of a text, or of most of some texts. Without letters, English."""
    sample = _sample([texts] if isinstance(texts, str) else texts)
    chunks = sample.lower().split()
    plainly_english = sum(chunk in _ENGLISH for chunk in chunks) > _ENGLISH_SHARE * len(chunks)
    if not any(map(str.isalpha, sample)) or (plainly_english and _mostly_ascii(sample)):
        return "en"
    # Its model takes longer to load than a class takes to score.
    import py3langid

    return next(code for code, _ in py3langid.rank(sample) if code in LANGUAGES)


def _mostly_ascii(text: str) -> bool:
    return len(text.encode("ascii", errors="ignore")) > 0.95 * len(text)


def _sample(texts: Sequence[str]) -> str:
    """The middles of texts from all over the batch: their starts hold names and titles."""
    chosen = texts[:: 1 + len(texts) // SAMPLE_TEXTS]
    size = SAMPLE_CHARACTERS // max(len(chosen), 1)
    return " ".join(text[max(len(text) - size, 0) // 2 :][:size] for text in chosen)
