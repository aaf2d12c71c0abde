"""The manual's examples run as written, each page in a folder of its own."""

import re
import shlex
import sys
from pathlib import Path

import pytest

from sim.cli import main
from sim.draw import Looks
from sim.formats.foreign.legend import LegendFile
from sim.formats.mapfile import MapTable
from sim.formats.rulesetfile.schema import Parts
from sim.mapmaking.geography.recipe import Recipe
from sim.rules.schema import Ruleset
from sim.scenario.schema import ScenarioTable, UnitTable
from tests.reference import keys_of, models_in, with_tables

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SAVED = re.compile(r"# (file|add to): (\S+)\n")
FILES = (Ruleset, Parts, Looks, ScenarioTable, UnitTable, MapTable, Recipe, LegendFile)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)")


def examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [(kind, text) for kind, text in blocks if kind in ("python", "console") or SAVED.match(text)]


def run_commands(text):
    """A command that is meant to be refused ends with `# exits 2`."""
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("$ "):
            program, *arguments = shlex.split(line[2:], comments=True)
            assert program == "hexsim", f"only hexsim commands can be checked: {line}"
            assert main(arguments) == (2 if line.endswith("# exits 2") else 0), line


@pytest.mark.filterwarnings("ignore::sim.InputWarning")
@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [str(tmp_path), *sys.path])
    namespace = {"__name__": "example"}
    for kind, text in examples(page):
        if saved := SAVED.match(text):
            Path(saved[2]).parent.mkdir(parents=True, exist_ok=True)
            with Path(saved[2]).open("w" if saved[1] == "file" else "a", encoding="utf-8") as file:
                file.write(text[saved.end() :])
        elif kind == "python":
            exec(compile(text, page.name, "exec"), namespace)
        else:
            run_commands(text)


def anchors(page):
    headings = re.findall(r"^#+ (.*)$", BLOCK.sub("", page.read_text(encoding="utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(BLOCK.sub("", page.read_text(encoding="utf-8"))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_tables_of_keys_match_the_models():
    texts = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
    stale = [name for name, text in texts.items() if with_tables(text) != text]
    assert not stale, "run python -m tests.reference"


def test_the_manual_names_every_key():
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)
    spans = re.findall(r"`([^`\n]+)`", BLOCK.sub("", text)) + [code for _, code in BLOCK.findall(text)]
    named, models = set(re.findall(r"\w+", " ".join(spans))), list(FILES)
    for model in models:
        inner = {each for field in model.model_fields.values() for each in models_in(field.annotation)}
        models += inner.difference(models)
    assert [f"{model.__name__}.{key}" for model in models for key in keys_of(model) if key not in named] == []


def test_the_readme_lists_every_page():
    linked = {path for path, _ in LINK.findall(PAGES[0].read_text(encoding="utf-8"))}
    assert {f"docs/{page.name}" for page in PAGES[1:]} <= linked
