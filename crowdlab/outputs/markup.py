"""Templates in which users' text stays text: HTML is escaped by itself, and the rest by the filters `md` and `tex`."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "±": r"$\pm$",
    '"': "''",
    "\n": " ",
} | {mark: f"\\{mark}" for mark in "&%$#_{}"}


def templates_of(package: str) -> Environment:
    environment = Environment(
        loader=PackageLoader(package, "templates"),
        autoescape=select_autoescape(("html.jinja", "svg.jinja")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["tex"] = lambda text: "".join(_LATEX.get(letter, letter) for letter in text)
    environment.filters["md"] = lambda text: re.sub(r"[\\`*_<>|&]|\](?=\()", r"\\\g<0>", text.replace("\n", " "))
    return environment
