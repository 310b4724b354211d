"""Blocks as a LaTeX document whose body needs no package, so that it can be pasted anywhere."""

import re
import unicodedata
from collections.abc import Sequence

from agreement.ratings.wording import visible
from agreement.render.document import Block, Grid, Heading, Listing, Paragraph

SPECIAL = {
    **{char: f"\\{char}" for char in "&%$#_{}"},
    **{char: f"{{{char}}}" for char in "[]*"},  # after \\ or \item they would be arguments
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "…": r"\ldots{}",
    "–": r"\textendash{}",
    **{
        char: f"\\ensuremath{{{command}}}"
        for char, command in zip(
            "κπαε−±·×≥",
            (
                r"\kappa",
                r"\pi",
                r"\alpha",
                r"\varepsilon",
                "-",
                r"\pm",
                r"\cdot",
                r"\times",
                r"\geq",
            ),
            strict=True,
        )
    },
}
CJK = re.compile("[\u2e80-\ud7ff\uff00-\uffef]+")
MOST_COLUMNS = 7
LINE = 78  # about as many characters as fit across a table


def escape(text: str) -> str:
    text = "".join(SPECIAL.get(char, char) for char in unicodedata.normalize("NFC", visible(text)))
    return re.sub(r"([-,'])(?=\1)", r"\1{}", text)  # no ligatures: --map keeps its two hyphens


def write(blocks: Sequence[Block]) -> str:
    parts = []
    for block in blocks:
        match block:
            case Heading(text, level):
                parts.append(f"\\{'sub' * (level - 1)}section*{{{escape(text)}}}")
            case Paragraph(text, "answer"):
                parts.append(f"\\noindent\\textbf{{{escape(text)}}}")
            case Paragraph(text, _, lead):
                opening = f"\\textbf{{{escape(lead)}.}} " if lead else ""
                parts.append(f"\\noindent {opening}{escape(text)}")
            case Listing(entries, numbered):
                kind = "enumerate" if numbered else "itemize"
                items = "".join(f"\\item {escape(entry)}\n" for entry in entries)
                parts.append(f"\\begin{{{kind}}}\n{items}\\end{{{kind}}}")
            case Grid(header, _, footer):
                for start in range(1, len(header), MOST_COLUMNS):
                    parts.append(
                        _tabular(block, [0, *range(len(header))[start : start + MOST_COLUMNS]])
                    )
                parts += [f"\\noindent {escape(footer)}"] if footer else []
    body = "\n\n".join(parts)
    if CJK.search(body):
        body = "\\providecommand{\\cjkfont}{}\n" + CJK.sub(r"{\\cjkfont \g<0>}", body)
    return f"{_preamble(body)}\n% Paste from here\n{body}\n% to here.\n\\end{{document}}"


def _tabular(grid: Grid, columns: list[int]) -> str:
    head, *rows = (
        " & ".join(escape(row[k]) for k in columns) + r" \\" for row in (grid.header, *grid.rows)
    )
    widths = {k: max(len(row[k]) for row in (grid.header, *grid.rows)) + 2 for k in columns}
    total = sum(widths.values())
    # In a table too wide for the page, the long columns wrap.
    layout = "".join(
        f"p{{{0.8 * widths[k] / total:.2f}\\linewidth}}"
        if total > LINE and widths[k] > 22
        else "r"
        if grid.numeric(k)
        else "l"
        for k in columns
    )
    lines = [f"\\begin{{tabular}}{{{layout}}}", r"\hline", head, r"\hline", *rows, r"\hline"]
    return "\n".join([r"\begin{center}\small", *lines, r"\end{tabular}", r"\end{center}"])


def _preamble(body: str) -> str:
    """pdfLaTeX sets European Latin letters. It shows others by code point; XeLaTeX sets them."""
    foreign = sorted({char for char in body if ord(char) > 0x17E or char in "ĦħĸĿŀŉŦŧ"})
    fallback = [f"  \\DeclareUnicodeCharacter{{{ord(c):04X}}}{{[U+{ord(c):04X}]}}" for c in foreign]
    fonts = [r"  \IfFontExistsTF{DejaVu Serif}{\setmainfont{DejaVu Serif}}{}"] * any(
        char < "\u2e80" for char in foreign
    )
    if CJK.search(body):
        fonts += [
            f"  \\IfFontExistsTF{{{font}}}{{\\def\\cjkfont{{\\fontspec{{{font}}}}}}}{{}}"
            for font in ("SimSun", "Songti SC", "Noto Serif CJK SC")
        ]
    lines = [
        *["% Some text here is not in Latin letters: compile with XeLaTeX."] * bool(foreign),
        r"\documentclass{article}",
        r"\usepackage[margin=2.5cm]{geometry}",
        r"\usepackage{iftex}",
        r"\ifPDFTeX",
        r"  \usepackage[T1]{fontenc}",
        r"  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
        *fallback,
        r"\else",
        r"  \usepackage{fontspec}",
        *fonts,
        r"\fi",
        r"\begin{document}",
    ]
    return "\n".join(lines)
