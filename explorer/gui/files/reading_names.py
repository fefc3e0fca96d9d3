"""What the window calls the options for reading a file."""

import re

CAPTIONS = {
    "sheet": "Sheet",
    "text_column": "Text column",
    "label_column": "Label column",
    "split_column": "Split column",
    "header": "Header",
    "separator": "Separator",
    "quoting": "Quoting",
    "encoding": "Encoding",
}


# What is in curly quotes comes from the user's file, and is matched only to be left alone.
_OPTION = re.compile(
    rf"“[^”]*”|--({'|'.join(CAPTIONS).replace('_', '-')})\b(?: (yes|no|none|utf-8)\b)?"
)


def naming_controls(message: str) -> str:
    """A reader's message with the dialog's controls in place of the commands' options."""

    def control(found: re.Match[str]) -> str:
        if not found[1]:
            return found[0]
        value = f": {found[2].capitalize()}" if found[2] else ""
        return f"“{CAPTIONS[found[1].replace('-', '_')]}{value}”"

    return _OPTION.sub(control, message)
