"""Tables and citations for a paper."""

import re
import shutil
import subprocess

import pytest
from support import NAMES, runs, skip_unless

from stgan_bench.config import catalogue
from stgan_bench.leaderboard import citations
from stgan_bench.leaderboard.build import Leaderboard
from stgan_bench.leaderboard.latex import as_latex
from stgan_bench.leaderboard.store import PUBLISHED, read_records

DOCUMENT = r"""\documentclass[%s]{article}\usepackage{booktabs}
\begin{document}Text.\input{tables}\clearpage\bibliographystyle{plain}\bibliography{sources}\end{document}"""


def awkward():
    """More rows and columns than a page holds, with long names and large scores."""
    variant = ["model.flow_hidden=[128,128,128,128]", "model.discriminator_threshold=0.125"]
    records = [r for n in range(60) for r in runs(f"model_{n}", [n - 9.0, 2.0 * n], variant=variant)]
    records += [r for name in (*NAMES, "w" * 60) for r in runs(name, [1.0, 2.0]) + runs("a", [1e6, 2e7], data=name)]
    return records


@pytest.mark.parametrize("options", ["10pt", "twocolumn"])
def test_latex_compiles_with_nothing_overfull(options, tmp_path):
    skip_unless(shutil.which("pdflatex"), "no pdflatex on the PATH")
    records = [*read_records(PUBLISHED), *(r.model_copy(update={"task": "odd"}) for r in awkward())]
    tables = [table for shape in ("boards", "matrix") for table in Leaderboard(records, shape=shape).tables]
    (tmp_path / "tables.tex").write_text(as_latex(tables), encoding="utf-8")
    (tmp_path / "sources.bib").write_text(citations.bibliography(tables), encoding="utf-8")
    (tmp_path / "paper.tex").write_text(DOCUMENT % options)
    latex = ["pdflatex", "-interaction=nonstopmode", "-draftmode"]
    for command in (latex, ["bibtex"], latex, latex):
        subprocess.run([*command, "paper"], cwd=tmp_path, check=True, capture_output=True)
    log = (tmp_path / "paper.log").read_text(errors="replace") + (tmp_path / "paper.blg").read_text()
    assert not re.findall(r"Overfull.*\n.*|.*Warning(?!: Label.s. may have changed).*", log)
    cited = re.findall(r"\\bibitem\{(.+)\}", (tmp_path / "paper.bbl").read_text())
    assert sorted(cited) == re.findall(r"@\w+\{(.+),", (tmp_path / "sources.bib").read_text())


def test_a_matrix_marks_the_best_and_its_ties_with_the_same_decimals():
    records = [*runs("a", [1.0, 1.2]), *runs("b", [1.1, 1.3]), *runs("c", [12.0, 12.2]), *runs("c", [5.0], data="x")]
    records += [*runs("$x$", [0.5], flags={"collapsed": ""}), *runs("a", [7.0], data="x")]
    text = as_latex(Leaderboard(records, shape="matrix").tables)
    text = re.sub(r"\\phantom\{.*?\}", "", text)
    plain = re.sub(r"\\raggedright |\{\\scriptsize\$\\,\\pm\\,\$([\d.]+)\}", lambda m: f"±{m[1]}" if m[1] else "", text)
    assert set(plain.splitlines()) >= {
        r"\label{tab:series-standard-distance}",
        r"model & stocks & x \\",
        r"a & \textbf{1.10}±0.14 & 7.00 \\",
        r"b & $^{\dagger}$1.20±0.14 & -- \\",
        r"c & 12.10±0.14 & \textbf{5.00} \\",
        r"\$x\$ & $^{*}$0.50 & -- \\",
    }


def test_the_bibliography_has_only_what_the_tables_show():
    records = [*runs("kovae", [1.0], data="etth1"), *runs("rcgan", [1.0], data="etth1", kind="external")]
    keys = re.findall(r"@\w+\{(.+),", citations.bibliography(Leaderboard(records, shape="matrix").tables))
    assert keys == ["naiman2024", "zhou2021"]


@pytest.mark.parametrize("group", ["model", "data"])
def test_whatever_names_a_paper_has_its_entry(group):
    for name, entry in catalogue.entries(group).items():
        for author, year in re.findall(r"[(;] ?([^(;]+?)(?: et al\.| and [^,]+)?, (\d{4})", entry.get("_about_", "")):
            found = [citations._entries()[key][1] for key in citations._keys([f"{group}={name}"])]
            assert any(f"author = {{{author}," in text and f"{{{year}}}" in text for text in found), name
