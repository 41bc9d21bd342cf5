"""A chapter that needs no file of the repository, to run, paste or download."""

import re

from nbformat import NotebookNode

from tools.site.book import Chapter, settings

READING = re.compile(
    r"^(?:from configparser import .*|settings = ConfigParser\(\)"
    r"|settings\.read\(.*)\n*",
    re.MULTILINE,
)
SETTING = re.compile(r'settings\.(get\w*)\("(\w+)", "(\w+)"\)')


def _value(call: re.Match[str]) -> str:
    value = getattr(settings(), call[1])(call[2], call[3])
    return f'"{value}"' if isinstance(value, str) else str(value)


def standalone(chapter: Chapter) -> NotebookNode:
    """The notebook, with the values of settings.ini written into its code."""
    notebook = chapter.notebook()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if "settings.read(" in cell.source:
                cell.source = cell.source.replace("#| hide", "#| settings")
            cell.source = SETTING.sub(_value, READING.sub("", cell.source))
    notebook.cells = [cell for cell in notebook.cells if cell.source.strip()]
    return notebook
